"""From the name of a system to its parts in one bundle."""

from dataclasses import dataclass, replace

from persv.engine.bundle import Bundle, Subsystem
from persv.engine.calibration import Calibration
from persv.engine.phoneme_systems import Adapted
from persv.engine.recipes import PHONEME_SYSTEMS, RECIPES, Recipe
from persv.errors import PersvError


@dataclass(frozen=True)
class System:
    name: str  # with a checksum of any models that the bundle's own does not cover
    recipe: Recipe
    subsystems: dict[str, Subsystem]
    calibrations: dict[str, Calibration]  # by channel; none while the bundle is being trained


def choose(bundle: Bundle, system: str) -> System:
    """`ap` may name the parts and the phonemes to adapt, as in `ap:mv` and `ap:m:vowels,N,M`."""
    name, *subset = system.split(":", 2)
    if name not in RECIPES or (subset and name != "ap"):
        raise PersvError(f"there is no system called {system!r}; choose from {', '.join(RECIPES)}")
    recipe, calibrations = RECIPES[name], bundle.calibrations.get(name, {})
    if name not in PHONEME_SYSTEMS:
        return System(name, recipe, {part: bundle.subsystems[part] for part in recipe.subsystems}, calibrations)
    if not bundle.phonemes:
        raise PersvError(f"{name} needs phoneme models, which this bundle lacks; make it again with `persv train`")
    subsystem = bundle.subsystems[name]
    if subset:
        subsystem = Adapted(bundle.phonemes).subset(subset[0], subset[1].split(",") if subset[1:] else ())
        # A subset lies between adapting everything and adapting nothing, so it gets the stricter of their thresholds.
        calibrations = {
            channel: replace(own, impostors=own.impostors.at_least(bundle.calibrations["pi"][channel].impostors))
            for channel, own in calibrations.items()
        }
    return System(f"{system}-{bundle.phonemes.checksum}", recipe, {name: subsystem}, calibrations)
