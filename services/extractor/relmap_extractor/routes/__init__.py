"""The extractor's HTTP routes."""
