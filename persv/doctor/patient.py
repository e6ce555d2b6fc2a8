"""A site that is opened part by part, so that a broken part hides no other."""

from pathlib import Path

from pydantic import ValidationError

from persv.errors import PersvError
from persv.formats.documents import read_document
from persv.settings import Settings
from persv.site import CONFIG, read_key
from persv.store import Store


class Concern(Exception):
    """The site works, but its operator should know."""


class Skipped(Exception):
    """Why a check does not apply, or cannot run."""


class Patient:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._store: Store | None = None

    def settings(self, *sections: str) -> Settings:
        """Only these sections of config.yaml, whatever mistakes the others have."""
        try:
            content = read_document(self.folder / CONFIG, dict[str, object])
            return Settings.model_validate({name: content[name] for name in sections if name in content})
        except (PersvError, ValidationError):
            raise Skipped("fix the settings first") from None

    def open_store(self) -> Store:
        url = self.settings("database").database_url
        try:
            key = read_key(self.folder)
        except PersvError:
            raise Skipped("fix the key first") from None
        self._store = Store(self.folder, key, url)
        return self._store

    @property
    def store(self) -> Store:
        if self._store is None:
            raise Skipped("needs the database")
        return self._store

    def close(self) -> None:
        if self._store:
            self._store.close()
