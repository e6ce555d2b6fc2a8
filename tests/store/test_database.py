import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from persv.access.people import new_person
from persv.errors import PersvError
from persv.site import KEY, Site
from persv.store import schema
from sql import sql


def test_the_migrations_build_the_schema(site):
    with site.store.database.transaction() as connection:
        context = MigrationContext.configure(connection)
        assert context.get_current_revision() == schema.REVISION
        assert compare_metadata(context, schema.metadata) == []


def test_a_database_from_a_newer_release_is_refused(site):
    sql(site, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(PersvError, match="from a newer persv"):
        Site(site.folder)


def test_another_sites_key_is_refused(site):
    (site.folder / KEY).write_bytes(bytes(32))
    with pytest.raises(PersvError, match="the key is another site's"):
        Site(site.folder)


def test_an_error_undoes_all_of_a_transaction_and_tells_no_listener(site, office):
    heard = []
    site.store.audit.listeners.append(heard.append)

    def add_twice():
        with site.store.transaction():
            office.people.add("alice", "Alice")
            site.store.people.add(new_person("alice", "Again"))

    with pytest.raises(PersvError, match="already someone"):
        add_twice()
    assert (site.store.people.all(), site.store.audit.latest(), heard) == ([], [], [])
    office.people.add("alice", "Alice")
    assert heard == site.store.audit.latest()
