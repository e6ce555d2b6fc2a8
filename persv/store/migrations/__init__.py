"""Alembic's migrations. Importing Alembic is slow, so this is only loaded for a database that is out of date."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Connection

from persv.errors import PersvError
from persv.store.vault import Vault


def upgrade(connection: Connection, vault: Vault) -> None:
    config = Config(attributes={"connection": connection, "vault": vault})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    try:
        command.upgrade(config, "head")
    except CommandError as error:
        raise PersvError(f"the site's database is from a newer persv; upgrade persv to open it ({error})") from error
