"""Run by Alembic, inside the transaction that `upgrade` was given."""

from alembic import context

from persv.store.schema import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata)
context.run_migrations()
