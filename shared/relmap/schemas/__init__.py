"""The records that the services, the client and the files share."""
