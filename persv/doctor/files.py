"""Checks of the site's folder, and of the files that its settings name."""

import os
import shlex
import shutil
import stat

from persv.doctor.patient import Concern, Patient
from persv.engine import Engine
from persv.errors import PersvError
from persv.formats.documents import read_document
from persv.prompts import Prompts
from persv.settings import Settings
from persv.site import CONFIG, KEY, SiteFiles, read_key
from persv.store.store import ANCHOR, DATABASE, ERASURES

MB = 1_000_000
NEEDED_BYTES, COMFORTABLE_BYTES = 50 * MB, 500 * MB
OTHERS = stat.S_IRWXG | stat.S_IRWXO


def settings(patient: Patient) -> str:
    path = patient.folder / CONFIG
    if not path.exists():
        raise PersvError(f"there is no {path}; give --site, or run `persv init`, which adds only what is missing")
    read_document(path, Settings)
    return str(path)


def key(patient: Patient) -> str:
    read_key(patient.folder)
    return f"{KEY} is whole; keep a copy of it apart from the backups"


def permissions(patient: Patient) -> str:
    folder = patient.folder
    secret = [path for name in (KEY, f"{DATABASE}*") for path in folder.glob(name)]
    private = [path for name in (CONFIG, ANCHOR, ERASURES) for path in folder.glob(name)]
    if foreign := [path for path in secret + private if path.stat().st_uid != os.geteuid()]:
        raise PersvError(f"{foreign[0]} belongs to another user; run persv as that user, or use chown on the site")
    mode = folder.stat().st_mode
    exposed = [path for path in secret + (private if mode & OTHERS else []) if path.stat().st_mode & OTHERS]
    if mode & (stat.S_IWGRP | stat.S_IWOTH):
        exposed.append(folder)
    if exposed:
        raise PersvError(f"other users have access; run `chmod go= {shlex.join(map(str, exposed))}`")
    return "private to this user"


def disk(patient: Patient) -> str:
    free = shutil.disk_usage(patient.folder).free
    found = f"{free // MB:,} MB free"
    if free < NEEDED_BYTES:
        raise PersvError(f"{found}; make room, since no door opens unless its record can be written")
    if free - sum(path.stat().st_size for path in patient.folder.glob(DATABASE)) < COMFORTABLE_BYTES:
        raise Concern(f"{found}; make room soon, and write backups to another disk")
    return found


def bundle(patient: Patient) -> str:
    files = SiteFiles(patient.folder, patient.settings("engine"))
    engine = files.settings.engine
    try:
        Engine(files.bundle, engine.system, files.embedding_model)
    except PersvError as error:
        raise PersvError(f"{error}. Put the file back, or correct `engine` in {CONFIG}") from error
    return f"{engine.bundle}, with the system {engine.system}"


def prompts(patient: Patient) -> str:
    files = SiteFiles(patient.folder, patient.settings("dialogue"))
    try:
        untranslated = Prompts(files.prompts).untranslated
    except PersvError as error:
        raise PersvError(f"{error}. Mend that file, or set dialogue.prompts to shipped in {CONFIG}") from error
    if untranslated:
        raise Concern(f"these stay in English until {files.prompts} has them: {', '.join(untranslated)}")
    return files.settings.dialogue.prompts
