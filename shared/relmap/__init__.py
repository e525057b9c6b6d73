"""What relmap's services share: schemas, file formats, the client and service plumbing."""

__version__ = "0.1.0"
