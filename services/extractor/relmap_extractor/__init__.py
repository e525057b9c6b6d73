"""The extractor service: documents in, relations out."""
