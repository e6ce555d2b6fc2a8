"""Checks all that a site needs. A check returns what it found, or raises what is wrong and how to fix it."""

from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from persv.doctor import data, equipment, files
from persv.doctor.patient import Concern, Patient, Skipped
from persv.errors import PersvError

Check = Callable[[Patient], str]

CHECKS: dict[str, Check] = {
    "settings": files.settings,
    "key": files.key,
    "permissions": files.permissions,
    "disk": files.disk,
    "database": data.database,
    "audit trail": data.audit_trail,
    "clock": data.time_of_day,
    "rules": data.rules,
    "retention": data.retention,
    "bundle": files.bundle,
    "prompts": files.prompts,
    "microphone": equipment.microphone,
    "speaker": equipment.speaker,
    "events": equipment.events,
}


@dataclass(frozen=True)
class Finding:
    check: str
    status: Literal["ok", "warning", "failed", "skipped"]
    detail: str


def examine(folder: Path) -> Iterator[Finding]:
    with closing(Patient(folder)) as patient:
        for name, check in (CHECKS | _door_checks(patient)).items():
            yield _run(name, check, patient)


def _door_checks(patient: Patient) -> dict[str, Check]:
    with suppress(Skipped):
        doors = patient.settings("door", "other_doors").doors
        return {f"door {name}": partial(equipment.door, name=name) for name in doors}
    return {"doors": equipment.door}  # which says why it is skipped


def _run(name: str, check: Check, patient: Patient) -> Finding:
    try:
        return Finding(name, "ok", check(patient))
    except Concern as concern:
        return Finding(name, "warning", str(concern))
    except Skipped as why:
        return Finding(name, "skipped", str(why))
    except PersvError as error:
        return Finding(name, "failed", str(error))
    except OSError as error:
        return Finding(name, "failed", f"{error}; check --site, and run this as the site's user")
    except Exception as error:  # no check may hide those after it
        return Finding(name, "failed", f"the check itself failed ({type(error).__name__}: {error})")
