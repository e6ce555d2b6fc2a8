"""The report's templates. Whatever goes into them is escaped, so names and paths stay text."""

from math import floor, isfinite, log10

import jinja2

from persv.formats.text import printable

_templates = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(template: str, **parts: object) -> str:
    return _templates.get_template(template).render(parts)


def percent(rate: float) -> str:
    """With enough decimals that a rare error does not read as none."""
    decimals = 0 if rate in (0, 1) else max(1 - floor(log10(100 * rate)), 1)
    return f"{100 * rate:.{decimals}f}%"


_templates.filters |= {
    "percent": percent,
    "cost": lambda cost: f"{cost:.3f}" if isfinite(cost) else "none",
    "score": lambda score: f"{score:.2f}".replace("-", "\N{MINUS SIGN}") if isfinite(score) else "none",
    "thousands": "{:,}".format,
    "printable": printable,
}
