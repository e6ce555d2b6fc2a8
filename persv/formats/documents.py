"""YAML files that people edit, checked against a model. Every mistake is an error that says where it is."""

import re
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError, model_validator
from pydantic_core import ErrorDetails

from persv.errors import PersvError
from persv.formats.text import read_text

MAX_BYTES = 100_000
MAX_DEPTH = 8
MAX_MISTAKES_SHOWN = 10

_PASSWORD = re.compile(r"(?i)\bpas+w\w{0,4}\b[ \t:=]*(.*?)(?=, \w{1,40}: |$)", re.MULTILINE)
_URL_PASSWORD = re.compile(r":(\S{1,200})@")

T = TypeVar("T")


class Document(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _allow_empty_section(cls, value: object) -> object:
        return value or {}


def read_document(path: Path, model: type[T]) -> T:
    text = read_text(path, MAX_BYTES).replace("\N{NO-BREAK SPACE}", " ")  # as pasted from a web page
    try:
        content = yaml.load(text, _TextLoader)
    except yaml.MarkedYAMLError as error:
        line = f" line {error.problem_mark.line + 1}" if error.problem_mark else ""
        advice = "; check its quotes and indentation, which must be spaces" if error.context else ""
        raise PersvError(f"{path}{line}: {_discreet(str(error.problem), text)}{advice}") from None
    except (yaml.YAMLError, ValueError, OverflowError) as error:  # the last two for an escape that is no character
        raise PersvError(f"{path} is not YAML: {error}") from error
    try:
        return TypeAdapter(model).validate_python(content or {})
    except ValidationError as error:
        mistakes = error.errors()[:MAX_MISTAKES_SHOWN]
        raise PersvError("\n".join(f"{path}: {_discreet(_describe(mistake), text)}" for mistake in mistakes)) from None


def _describe(mistake: ErrorDetails) -> str:
    place = ".".join(str(part + 1) if isinstance(part, int) else part for part in mistake["loc"]) or "the file"
    match mistake["type"]:
        case "extra_forbidden":
            return f"{place} is not a known setting; check its spelling and indentation"
        case "missing":
            return f"{place} is missing"
        case "model_type" | "dict_type":
            return f"{place} must be made of `name: value` lines, with a space after the colon"
        case "value_error":
            return f"{place}: {mistake['ctx']['error']}"
        case "list_type" | "tuple_type":
            return f"{place} must be a list: put it in [ ], or start each item with a dash and a space"
    value = f", not {mistake['input']!r}" if isinstance(mistake["input"], str) else ""
    return f"{place}: {mistake['msg']}{value}"


def _discreet(message: str, text: str) -> str:
    """Without any password of the file's, which a missing space or quote can turn into a name or another value."""
    settings = re.sub(r"(?m)(^|\s)#.*", "", text)
    secrets = set(re.findall(r"\w+", " ".join(_PASSWORD.findall(settings) + _URL_PASSWORD.findall(settings))))
    return re.sub(r"\w+", lambda word: "***" if word[0] in secrets else word[0], message)


class _TextLoader(yaml.BaseLoader):
    """Leaves every value as text for the model to convert: YAML itself would read the digits 04717 as octal."""

    depth = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):
            raise yaml.MarkedYAMLError(None, None, "a value that starts with * needs quotes", self.get_mark())
        if self.depth == MAX_DEPTH:
            raise yaml.MarkedYAMLError(None, None, f"nested more than {MAX_DEPTH} deep", self.get_mark())
        self.depth += 1
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        seen = set()
        for key, _ in node.value:
            if key.value in seen:
                raise yaml.MarkedYAMLError(None, None, f"{key.value} is given twice", key.start_mark)
            seen.add(key.value)
        return mapping
