"""Clustering as plain functions on plain data. Start at `pipeline`."""
