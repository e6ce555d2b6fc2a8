"""Look into a site's database, or damage it, from outside persv."""

import sqlite3
from contextlib import closing

from persv.site import DATABASE


def sql(site, statement):
    with closing(sqlite3.connect(site.folder / DATABASE)) as connection, connection:
        return connection.execute(statement).fetchall()
