"""Operators, and the hashes of their passwords."""

import hmac
import secrets
import unicodedata

from sqlalchemy import select

from persv.store.database import Database
from persv.store.schema import operators
from persv.store.vault import PASSWORD_COST, Vault


class Operators:
    def __init__(self, database: Database, vault: Vault) -> None:
        self._database = database
        self._vault = vault

    def names(self) -> list[str]:
        with self._database.transaction() as connection:
            return sorted(connection.scalars(select(operators.c.name)))

    def hash(self, password: str, salt: str | None = None, cost: int = PASSWORD_COST) -> str:
        salt = salt or secrets.token_hex(16)
        return f"{cost}${salt}${self._vault.hash(unicodedata.normalize('NFKC', password), salt, cost)}"

    def has_password(self, name: str, password: str) -> bool:
        """It takes as long for a name that is nobody's."""
        with self._database.transaction() as connection:
            stored = connection.scalar(select(operators.c.password).filter_by(name=name)) or f"{PASSWORD_COST}$$"
        cost, salt, _ = stored.split("$")
        return hmac.compare_digest(stored, self.hash(password, salt, int(cost)))

    def set(self, name: str, password_hash: str) -> None:
        self._database.put(operators, {"name": name}, password=password_hash)

    def remove(self, name: str) -> bool:
        return self._database.remove(operators, name=name)
