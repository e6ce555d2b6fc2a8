"""A site: one folder with its settings, its database and the key to what is encrypted there."""

import secrets
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import Self

import platformdirs

from persv import shipped
from persv.access.lockouts import Backoff
from persv.errors import PersvError
from persv.formats.documents import read_document
from persv.formats.whole_files import write_whole
from persv.settings import SHIPPED, Settings
from persv.store import Store
from persv.store.retention import tidy_unattended
from persv.store.staging import Staging
from persv.store.store import DATABASE
from persv.store.vault import KEY_BYTES

CONFIG = "config.yaml"
KEY = "site.key"
FAILURES_REMEMBERED = timedelta(days=1)


class SiteFiles:
    """Where the files are that a site's settings name."""

    def __init__(self, folder: Path, settings: Settings) -> None:
        self.folder = folder
        self.settings = settings

    @property
    def bundle(self) -> Path | None:
        return self._own_file(self.settings.engine.bundle)

    @property
    def embedding_model(self) -> str | None:
        model = self.settings.engine.embedding_model
        if model == "none":
            return None
        return model if model.startswith("hf:") else str(self._own_file(model))

    @property
    def prompts(self) -> Path:
        return self._own_file(self.settings.dialogue.prompts) or shipped.PROMPTS

    def _own_file(self, setting: str) -> Path | None:
        return None if setting == SHIPPED else self.folder / Path(setting).expanduser()


class Site(SiteFiles):
    def __init__(self, folder: Path | None = None, create: bool = False) -> None:
        folder = folder or default_folder()
        staging = Staging(folder)
        with folder_errors(f"cannot open the site in {folder}"), ExitStack() as resources:
            staging.finish_committed()
            key = read_key(folder)
            super().__init__(folder, read_document(folder / CONFIG, Settings))
            if not (self.settings.database_url or (folder / DATABASE).exists()):
                raise PersvError(
                    f"{folder / DATABASE} is missing; run `persv restore`, or `persv init` to start afresh"
                )
            self.store = resources.enter_context(closing(Store(folder, key, self.settings.database_url, opened=False)))
            self.store.open(create)
            if staging.resolve_abandoned(self.store):
                self.settings = read_document(folder / CONFIG, Settings)
            with suppress(PersvError, OSError):  # a full disk must not keep anyone from looking
                if self.store.erasures.unfinished():
                    self.store.erasures.finish()
            self._resources = resources.pop_all()
        if self.settings.events.enabled:
            self._announce_records()

    @classmethod
    def create(cls, folder: Path | None = None) -> Self:
        """Make whatever the site lacks. Nothing that exists is changed."""
        folder = folder or default_folder()
        with folder_errors(f"cannot make a site in {folder}"):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with Staging(folder).alone(wait=True):
                _create_private(folder / CONFIG, shipped.CONFIG.read_bytes())
                if not (folder / DATABASE).exists():  # a new key would only hide that the old one is lost
                    _create_private(folder / KEY, secrets.token_bytes(KEY_BYTES))
                    if not read_document(folder / CONFIG, Settings).database_url:
                        _create_private(folder / DATABASE, b"")
        return cls(folder, create=True)

    @property
    def backoff(self) -> Backoff:
        """For a person or an operator."""
        limits = self.settings.lockout
        delays = timedelta(seconds=limits.first_seconds), timedelta(seconds=limits.longest_seconds)
        return Backoff(limits.failures, *delays, FAILURES_REMEMBERED)

    def housekeep(self) -> None:
        """Apply the retention limits. Whatever runs for long calls this now and then."""
        tidy_unattended(self.store, self.settings.retention)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def _announce_records(self) -> None:
        from persv.network.events import Announcer

        announcer = self._resources.enter_context(closing(Announcer(self.settings.events)))
        self.store.audit.listeners.append(lambda record: announcer.announce(record.as_json()))


def read_key(folder: Path) -> bytes:
    with folder_errors(f"cannot read {folder}"):
        if not any((folder / name).exists() for name in (DATABASE, KEY)):
            raise PersvError(f"there is no site in {folder}; make one with `persv init`, or give --site")
    return read_key_file(folder / KEY)


def read_key_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            key = file.read(KEY_BYTES + 1)
    except OSError as error:
        raise PersvError(f"cannot read {path}: {error.strerror}; check its owner, or put back your copy") from error
    if len(key) != KEY_BYTES:
        raise PersvError(f"{path} is damaged; put back your copy of it")
    return key


def default_folder() -> Path:
    return platformdirs.user_data_path("persv", appauthor=False)


@contextmanager
def folder_errors(failure: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        culprit = f" ({error.filename})" if error.filename else ""
        raise PersvError(f"{failure}: {error.strerror}{culprit}") from error


def _create_private(path: Path, content: bytes) -> None:
    if not path.exists():
        write_whole(path, content)
