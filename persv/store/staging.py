"""Files that are to enter a site's folder all together or not at all, as those of a restore must.

They are gathered in one folder, and are bound to go in once it is renamed, or once the site's database holds its
token. If the process is killed, whoever next opens the site finishes the job or clears it away.
"""

import fcntl
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from persv.errors import PersvError
from persv.formats.whole_files import give_to_owner, sync_folder, write_whole
from persv.store.sqlite import files_of
from persv.store.store import DATABASE, Store

GATHERING, READY = "staging.part", "staging.ready"
TOKEN = "staging-token"  # the name of a file among them, and of a value in the database


class Staging:
    def __init__(self, site_folder: Path) -> None:
        self._site = site_folder
        self.folder = site_folder / GATHERING

    @contextmanager
    def alone(self, wait: bool = False) -> Iterator[None]:
        """As the only process that makes, restores or moves the site in this folder."""
        with self._lock(wait) as held:
            if not held:
                raise PersvError(f"another restore or move is at work in {self._site}; wait for it to end")
            self._move_in()
            yield

    def begin(self) -> None:
        self.discard()
        self.folder.mkdir(mode=0o700)
        give_to_owner(self.folder, self._site)

    def add(self, name: str, content: bytes) -> None:
        """Whatever would keep it from going in is an error now, while nothing is bound."""
        home = next(parent for parent in (self._site / name).parents if parent.exists())
        if Path(name).is_absolute() or ".." in Path(name).parts or not (home.is_dir() and os.access(home, os.W_OK)):
            raise PersvError(f"cannot write {name} in {self._site}")
        (self.folder / name).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_whole(self.folder / name, content)

    def bind_to(self, store: Store) -> None:
        """The files go in if, and only if, the store's open transaction commits."""
        self.add(TOKEN, (token := secrets.token_hex(16)).encode())
        sync_folder(self._site)
        store.state.set(TOKEN, token)

    def commit(self) -> None:
        self.folder.rename(self._site / READY)
        sync_folder(self._site)
        self._move_in()

    def discard(self) -> None:
        if self.folder.exists():
            shutil.rmtree(self.folder)

    def finish_committed(self) -> None:
        if (self._site / READY).exists():
            with self._lock(wait=True):
                self._move_in()

    def resolve_abandoned(self, store: Store) -> bool:
        """Whether files went in."""
        if not self.folder.exists():
            return False
        with self._lock(wait=False) as held:
            return held and self.resolve(store)

    def resolve(self, store: Store) -> bool:
        """Put the files in if the store says so, or else clear them away."""
        token = self.folder / TOKEN
        bound = token.exists() and token.read_text() == store.state.get(TOKEN)
        if bound:
            self.commit()
        self.discard()
        return bound

    def _move_in(self) -> None:
        """It can be cut short anywhere, and run again."""
        ready = self._site / READY
        if not ready.exists():
            return
        (ready / TOKEN).unlink(missing_ok=True)
        if (ready / DATABASE).exists():
            remove_database(self._site)
        for source in sorted(ready.rglob("*")):
            target = self._site / source.relative_to(ready)
            if source.is_dir():
                target.mkdir(mode=0o700, exist_ok=True)
            else:
                shutil.move(source, target)  # a folder there may be a link to another disk
                sync_folder(target.parent)
            give_to_owner(target, self._site)
        shutil.rmtree(ready)

    @contextmanager
    def _lock(self, wait: bool) -> Iterator[bool]:
        descriptor = os.open(self._site, os.O_RDONLY)
        try:
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
                held = True
            except BlockingIOError:
                held = False
            yield held
        finally:
            os.close(descriptor)


def remove_database(folder: Path) -> None:
    """The database goes before its log, so that nobody opens one without the other."""
    for path in files_of(folder / DATABASE):
        path.unlink(missing_ok=True)
