"""The web interface: server-rendered pages over the three services."""
