"""The clusterer's routes."""
