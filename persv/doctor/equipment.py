"""Checks of what is plugged in or on the network. None unlocks a door or makes a sound."""

from contextlib import closing
from itertools import islice

import numpy as np

from persv.doctor.patient import Concern, Patient, Skipped
from persv.doors import connect_door
from persv.errors import PersvError
from persv.lines.devices import NO_DEVICE, Loudspeaker, Microphone
from persv.lines.portaudio import BLOCK_SECONDS
from persv.network.events import Announcer

LISTEN_SECONDS = 0.5


def microphone(patient: Patient) -> str:
    name = _device(patient, "microphone")
    try:
        with closing(Microphone(name)) as device, closing(device.chunks()) as chunks:
            peak = np.abs(np.concatenate(list(islice(chunks, round(LISTEN_SECONDS / BLOCK_SECONDS))))).max()
    except PersvError as error:
        raise PersvError(f"{error}, or to {NO_DEVICE} on a machine with no kiosk") from error
    if not peak:
        raise Concern(f"{name} gives pure silence; unmute it, or name another in kiosk.microphone")
    return f"{name}, which peaked at {20 * np.log10(peak):.0f} dB of full scale"


def speaker(patient: Patient) -> str:
    name = _device(patient, "speaker")
    with closing(Loudspeaker(name)) as device:
        device.check()
    return name


def events(patient: Patient) -> str:
    settings = patient.settings("events").events
    if not settings.enabled:
        raise Skipped("events.broker is none, so alarms are only recorded")
    with closing(Announcer(settings)) as announcer:
        announcer.check()
    return settings.broker


def door(patient: Patient, name: str | None = None) -> str:
    settings = patient.settings("door", "other_doors").door_called(name)
    with closing(connect_door(settings)) as output:
        output.check()
    return "simulated, so it moves no lock" if settings.kind == "simulated" else f"{settings.kind}, within reach"


def _device(patient: Patient, setting: str) -> str:
    kiosk = patient.settings("kiosk").kiosk
    for each in ("microphone", setting):  # with no microphone there is no kiosk
        if getattr(kiosk, each) == NO_DEVICE:
            raise Skipped(f"kiosk.{each} is {NO_DEVICE}")
    return getattr(kiosk, setting)
