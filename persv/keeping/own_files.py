"""The files that a site's settings name: how they go into a backup, and back into a site's folder."""

import logging
from collections.abc import Iterator, Mapping
from pathlib import Path

import yaml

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
        self.elsewhere: dict[str, str] = {}
        for setting, patterns in _CONTENTS.items():
            section, name = setting.split(".")
            value = getattr(getattr(site.settings, section), name)
            if value not in (SHIPPED, "none") and not value.startswith("hf:"):
                self._add(site.folder, setting, Path(value).expanduser(), patterns)

    def pieces(self) -> Iterator[Piece]:
        for name, path in self.paths.items():
            with path.open("rb") as file:
                yield Piece(name, file.read(PIECE_BYTES))
                while content := file.read(PIECE_BYTES):
                    yield Piece(name, content)

    def _add(self, folder: Path, setting: str, given: Path, patterns: tuple[str, ...]) -> None:
        source, home = folder / given, given
        if not source.exists():
            log.warning("the backup lacks %s, since %s is missing", setting, source)
            return
        if given.is_absolute() or ".." in given.parts:
            home = Path(BROUGHT, setting.partition(".")[2], source.resolve().name)
            self.elsewhere[setting] = home.as_posix()
        found = [path for pattern in patterns for path in sorted(source.glob(pattern))] if source.is_dir() else [source]
        for path in found:
            if path.is_file() and path.name not in SITE_FILES:
                self.paths[(home / path.relative_to(source)).as_posix()] = path


def stage_files(
    staging: Staging, folder: Path, files: Mapping[str, bytes], elsewhere: Mapping[str, str], url: str | None
) -> list[str]:
    """Nothing is written outside the site's folder. Gives the names of the files that are replaced, and set aside."""
    files = dict(files)
    config = with_database(files[CONFIG], url)
    for setting, home in elsewhere.items():
        section, name = setting.split(".")
        value = yaml.load(config.decode().replace("\N{NO-BREAK SPACE}", " "), yaml.BaseLoader)[section][name]
        if (folder / Path(value).expanduser()).exists():
            files = {name: content for name, content in files.items() if not Path(name).is_relative_to(home)}
        else:
            config = with_setting(config, setting, home)
    replaced = []
    for name, content in (files | {CONFIG: config}).items():
        earlier = (folder / name).read_bytes() if (folder / name).exists() else None
        if earlier != content:
            staging.add(name, content)
        if earlier not in (None, content):
            staging.add(name + EARLIER, earlier or b"")
            replaced.append(name)
    return replaced
