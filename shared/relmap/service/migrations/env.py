"""Alembic's entry point. Each service records its revisions in a table of its own."""

from alembic import context

attributes = context.config.attributes
context.configure(connection=attributes["connection"], version_table=f"{attributes['service']}_revisions")
context.run_migrations()
