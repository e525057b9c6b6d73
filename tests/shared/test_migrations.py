from concurrent.futures import ThreadPoolExecutor
from subprocess import run
from sys import executable

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from relmap.errors import RelmapError
from relmap.service.context import Context
from relmap_extractor.store.tables import metadata
from relmap_extractor.tasks import SERVICE

MIGRATE = """
import sys
from relmap.service.context import Context
from relmap.settings import Settings
from relmap_extractor.tasks import SERVICE
context = Context(SERVICE, Settings.model_validate_json(sys.argv[1]))
context.migrate()
"""


def test_processes_that_start_together_make_the_declared_tables(store_settings):
    command = [executable, "-c", MIGRATE, store_settings.model_dump_json()]
    with ThreadPoolExecutor(3) as pool:
        assert [done.returncode for done in pool.map(run, [command] * 3)] == [0, 0, 0]
    context = Context(SERVICE, store_settings)
    with context.database.read() as connection:
        found = MigrationContext.configure(connection, opts={"compare_type": False})
        differences = compare_metadata(found, [metadata, context.jobs.table.metadata])
    assert [(change, table.name) for change, table in differences] == [
        ("remove_table", "extractor_revisions")
    ]


def test_a_store_from_a_later_release_is_left_alone(store_settings):
    context = Context(SERVICE, store_settings)
    context.migrate()
    with context.database.write() as connection:
        connection.execute(sa.text("INSERT INTO extractor_revisions VALUES ('9999')"))
    with pytest.raises(RelmapError, match="later relmap"):
        context.migrate()
