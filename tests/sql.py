"""Look into a site's database, or damage it, from outside persv."""

import sqlite3
from contextlib import closing

import psycopg

from persv.access.records import Topic
from persv.site import DATABASE
from persv.store import AuditFilter


def sql(site, statement):
    url = site.settings.database_url
    with closing(psycopg.connect(url) if url else sqlite3.connect(site.folder / DATABASE)) as connection:
        cursor = connection.execute(statement)
        rows = cursor.fetchall() if cursor.description else []
        connection.commit()
        return rows


def records(site, *kinds):
    return list(site.store.audit.scan(AuditFilter(kinds)))


def attempts(site):
    return [vars(record) for record in records(site, Topic.ATTEMPT)]
