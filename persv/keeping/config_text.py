"""Changing one setting in the text of config.yaml, and nothing else in it."""

import json
import re
from contextlib import suppress
from pathlib import Path

import yaml

from persv.errors import PersvError
from persv.formats.documents import read_document
from persv.settings import SQLITE, Settings

_PLAIN = re.compile(r"\w[\w./-]*")


def with_setting(config: bytes, name: str, value: str) -> bytes:
    """`name` is such as `engine.bundle`. Only one with no dot may be absent."""
    text = config.decode("utf-8-sig")
    written = value if _PLAIN.fullmatch(value) else json.dumps(value, ensure_ascii=False)
    newline = "\r\n" if "\r\n" in text else "\n"
    root = yaml.compose(text.replace("\N{NO-BREAK SPACE}", " "), yaml.BaseLoader)
    if not isinstance(root, yaml.MappingNode):  # it holds only comments
        return f"{text}{newline}{name}: {written}{newline}".encode()
    node: yaml.Node | None = root
    for part in name.split("."):
        node = next((inner for key, inner in node.value if key.value == part), None) if node else None
    if node and node.value == value:
        return config
    if node:
        start, end = node.start_mark.index, node.end_mark.index
        spacing = text[start:end].removeprefix(text[start:end].rstrip())  # a folded value ends with its line break
        return (text[:start] + written + spacing + text[end:]).encode()
    start = root.start_mark.index + bool(root.flow_style)
    separator = ", " if root.flow_style else 2 * newline + " " * root.start_mark.column
    return f"{text[:start]}{name}: {written}{separator}{text[start:]}".encode()


def with_database(config: bytes, url: str | None) -> bytes:
    """A file that leaves the setting out, and would not change by it, stays as it is."""
    if url is None and not re.search(rb"database\W*:", config):
        return config
    return with_setting(config, "database", url or SQLITE)


def database_url(config: Path) -> str | None:
    """Even from a file with mistakes elsewhere, since a restore is how those are put right."""
    if not config.exists():
        return None
    with suppress(PersvError):
        return read_document(config, Settings).database_url
    found = re.search(r"""^database:\s*["']?(postgres[^\s"']*)""", config.read_text(errors="replace"), re.MULTILINE)
    return found[1] if found else None
