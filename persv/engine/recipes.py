"""The systems that can be chosen. Each is a list of the bundle's subsystems and a way to fuse them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    subsystems: tuple[str, ...]
    paper: bool = False  # fused by (3.24), with no help from the site; otherwise as a log-likelihood ratio


DEFAULT = "default"
PHONEME_SYSTEMS = ("pi", "pd", "ap")
RECIPES = {
    DEFAULT: Recipe(("hmm", "gmm")),
    "hmm": Recipe(("hmm",)),
    "gmm": Recipe(("gmm",)),
    "per": Recipe(("per-hmm", "per-gmm"), paper=True),
    "per-hmm": Recipe(("per-hmm",), paper=True),
    "per-gmm": Recipe(("per-gmm",), paper=True),
    **{name: Recipe((name,), paper=True) for name in PHONEME_SYSTEMS},
}
