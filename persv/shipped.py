"""Where `config.yaml` and `prompts/` are: inside the package in a wheel, and beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "_shipped" if (_PACKAGE / "_shipped").is_dir() else _PACKAGE.parent

CONFIG = _ROOT / "config.yaml"
PROMPTS = _ROOT / "prompts"
