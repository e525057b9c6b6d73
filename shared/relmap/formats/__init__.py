"""The files that relmap reads and writes."""
