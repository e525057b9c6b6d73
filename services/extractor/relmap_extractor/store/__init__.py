"""Corpora, their documents and their relations in SQL."""
