"""The kiosk's screen. It follows a visit by observing its actions, and rich draws it as often as it likes."""

from dataclasses import dataclass, replace

import numpy as np
from rich.align import Align
from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.layout import Layout
from rich.panel import Panel
from rich.text import Text

from persv.access.dialogue import FAREWELLS
from persv.access.messages import Action, AwaitKey, Event, Key, Listen, Say, Spoke
from persv.access.phrases import Phrase
from persv.arrays import Floats
from persv.prompts import Prompts
from persv.text import printable
from persv.ui.glyphs import CROSS, TICK, large

METER_CELLS = 40
METER_FLOOR_DB = -60
METER_FALL = 0.85  # per chunk of audio, so that the eye can follow
LINES_AROUND_SYMBOLS = 12

ENTRY_KEYS = "Or key in your number   ·   * repeat   ·   Esc cancel"
NUMBER_KEYS = "Enter or # done   ·   * start again   ·   Esc cancel"
ENROLMENT_KEYS = "* repeat   ·   Esc cancel"


@dataclass(frozen=True)
class View:
    heading: str = ""
    message: str = ""
    symbols: str = ""  # drawn large
    detail: str = ""  # in their place
    notice: str = ""  # why the person is being asked again
    keys: str = ""
    colour: str = "cyan"
    level: float | None = None  # of the microphone, from 0 to 1, while it is open


class Screen:
    def __init__(self, prompts: Prompts, title: str, enrolling: bool = False) -> None:
        self._prompts = prompts
        self._title = title
        self._enrolling = enrolling
        self._view = View()  # replaced whole, because rich draws from another thread

    def show_idle(self) -> None:
        self._view = View(message="Welcome", detail="Press Enter to begin, or key in your number.")

    def show_fault(self, cause: str) -> None:
        self._view = View(message=self._prompts.text(Phrase.FAILED), detail=printable(cause), colour="red")

    def show_level(self, chunk: Floats) -> None:
        decibels = 20 * np.log10(np.abs(chunk).max(initial=1e-6))
        level = max(1 - decibels / METER_FLOOR_DB, METER_FALL * (self._view.level or 0))
        self._view = replace(self._view, level=level)

    def observe(self, step: Action | Event) -> None:
        view = self._view
        match step:
            case Say(Phrase.ADMITTED | Phrase.ENROLLED as phrase):
                view = View(message=self._prompts.text(phrase), symbols=TICK, colour="green")
            case Say(phrase) if phrase in FAREWELLS.values():
                view = View(message=self._prompts.text(phrase), symbols=CROSS, colour="red")
            case Say(Phrase.CONSENT | Phrase.ENROLMENT_STARTS as phrase):
                view = View(detail=self._prompts.text(phrase), notice=view.notice)
            case Say(phrase, ""):
                view = View(notice=self._prompts.text(phrase))
            case Say(phrase):
                # The digits wait until the microphone is open, or people would start too early.
                view = View(message=self._prompts.text(phrase), notice=view.notice)
            case Listen(digits, named, turn, turns):
                view = replace(
                    view,
                    heading=f"{'Item' if self._enrolling else 'Try'} {turn} of {turns}",
                    message=self._prompts.text(Phrase.SAY_NAME_AND_DIGITS if named else Phrase.SAY_DIGITS),
                    symbols=digits,
                    keys=ENROLMENT_KEYS if self._enrolling else ENTRY_KEYS,
                )
            case AwaitKey(keyed) if keyed:
                view = View(message="Your number", detail=" ".join(keyed), keys=NUMBER_KEYS)
            case Spoke() | Key():
                view = replace(view, notice="", level=None)
        self._view = view

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        view = self._view
        centre = Text(view.detail, justify="center")
        if view.symbols:
            centre = large(view.symbols, options.max_width - 6, console.height - LINES_AROUND_SYMBOLS)
            centre.style = "bright_white" if view.symbols.isdigit() else view.colour
        body = Layout()
        body.split_column(
            _band(Text(view.notice, style="bold yellow", justify="center"), 3),
            _band(Text(view.message, style="bold", justify="center"), 2),
            _band(centre),
            _band(_meter(view.level), 3),
            _band(Text(view.keys, style="dim"), 1),
        )
        title = Text(" · ".join(filter(None, [printable(self._title), view.heading])))
        yield Panel(body, title=title, border_style=view.colour, height=console.height)


def _band(content: RenderableType, lines: int | None = None) -> Layout:
    return Layout(Align.center(content, vertical="middle"), size=lines)


def _meter(level: float | None) -> Text:
    if level is None:
        return Text()
    lit = round(min(level, 1) * METER_CELLS)
    return Text.assemble(
        ("Speak now  ", "bold green"),
        ("█" * lit, "red" if lit == METER_CELLS else "green"),
        ("░" * (METER_CELLS - lit), "dim"),
    )
