"""The files that a site's settings name: how they go into a backup, and back into a site's folder."""

import logging
from collections.abc import Iterator, Mapping
from pathlib import Path

from persv.keeping.archive import PIECE_BYTES, Piece
from persv.keeping.config_text import with_database, with_setting
from persv.office.files import SITE_FILES
from persv.settings import SHIPPED
from persv.site import CONFIG, Site
from persv.store.staging import Staging

BROUGHT = "restored-files"  # the folder for those that were outside the site, and that this machine lacks
EARLIER = ".before-restore"
_CONTENTS = {
    "dialogue.prompts": ("*.yaml", "*.wav", "*.md"),
    "engine.bundle": (),
    "engine.embedding_model": ("*.onnx",),
}

log = logging.getLogger(__name__)


class OwnFiles:
    def __init__(self, site: Site) -> None:
        self.paths = {CONFIG: site.folder / CONFIG}  # by their names in the backup
        self.elsewhere: dict[str, tuple[str, str]] = {}
        for setting, patterns in _CONTENTS.items():
            section, name = setting.split(".")
            value = getattr(getattr(site.settings, section), name)
            if value not in (SHIPPED, "none") and not value.startswith("hf:"):
                self._add(site.folder, setting, value, patterns)

    def pieces(self) -> Iterator[Piece]:
        for name, path in self.paths.items():
            with path.open("rb") as file:
                yield Piece(name, file.read(PIECE_BYTES))
                while content := file.read(PIECE_BYTES):
                    yield Piece(name, content)

    def _add(self, folder: Path, setting: str, given: str, patterns: tuple[str, ...]) -> None:
        source = folder / (home := Path(given).expanduser())
        if not source.exists():
            log.warning("the backup lacks %s, since %s is missing", setting, source)
            return
        if home.is_absolute() or ".." in home.parts:
            home = Path(BROUGHT, setting.partition(".")[2], source.resolve().name)
            self.elsewhere[setting] = given, home.as_posix()
        found = [path for pattern in patterns for path in sorted(source.glob(pattern))] if source.is_dir() else [source]
        for path in found:
            if path.is_file() and path.name not in SITE_FILES:
                self.paths[(home / path.relative_to(source)).as_posix()] = path


def stage_files(
    staging: Staging,
    folder: Path,
    files: Mapping[str, bytes],
    elsewhere: Mapping[str, tuple[str, str]],
    url: str | None,
) -> list[str]:
    """Gives the names of those that replace another. A file outside the site's folder is never replaced."""
    files = dict(files)
    config = with_database(files[CONFIG], url)
    for setting, (given, home) in elsewhere.items():
        if (folder / Path(given).expanduser()).exists():
            files = {name: content for name, content in files.items() if not Path(name).is_relative_to(home)}
        else:
            config = with_setting(config, setting, home)
    replaced = []
    for name, content in (files | {CONFIG: config}).items():
        if not (folder / name).exists():
            staging.add(name, content)
        elif (earlier := (folder / name).read_bytes()) != content:
            staging.add(name, content)
            staging.add(name + EARLIER, earlier)
            replaced.append(name)
    return replaced
