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
from persv.access.phrases import Label, Phrase
from persv.arrays import Floats
from persv.formats.text import printable
from persv.prompts import Prompts
from persv.ui.glyphs import CROSS, TICK, large

METER_CELLS = 40
METER_FLOOR_DB = -60
METER_FALL = 0.85  # per chunk of audio, so that the eye can follow
LINES_AROUND_SYMBOLS = 12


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
    def __init__(self, prompts: Prompts, title: str) -> None:
        self._prompts = prompts
        self._title = title
        self._enrolling = False
        self._view = View()  # replaced whole, because rich draws from another thread

    def show_idle(self, notice: str = "") -> None:
        self._enrolling = False
        title, detail, keys = map(self._prompts.text, [Label.IDLE_TITLE, Label.IDLE_KEYS, Label.CODE_KEYS])
        self._view = View(message=title, detail=detail, notice=printable(notice), keys=keys)

    def show_fault(self, cause: str, apology: Phrase = Phrase.FAILED) -> None:
        self._view = View(message=self._prompts.text(apology), detail=printable(cause), colour="red")

    def show_level(self, chunk: Floats) -> None:
        decibels = 20 * np.log10(np.abs(chunk).max(initial=1e-6))
        level = max(1 - decibels / METER_FLOOR_DB, METER_FALL * (self._view.level or 0))
        self._view = replace(self._view, level=level)

    def observe(self, step: Action | Event) -> None:
        view, text = self._view, self._prompts.text
        match step:
            case Say(Phrase.ADMITTED | Phrase.ENROLLED as phrase):
                view = View(message=text(phrase), symbols=TICK, colour="green")
            case Say(phrase) if phrase in FAREWELLS.values():
                view = View(message=text(phrase), symbols=CROSS, colour="red")
            case Say(Phrase.CONSENT | Phrase.ENROLMENT_STARTS as phrase):
                self._enrolling = True
                view = View(detail=text(phrase), notice=view.notice)
            case Say(Phrase.KEY_NUMBER | Phrase.KEY_CODE | Phrase.KEY_PIN as phrase):
                view = View(message=text(phrase), notice=view.notice)
            case Say(phrase, ""):
                view = View(notice=text(phrase))
            case Say(phrase):
                # The digits wait until the microphone is open, or people would start too early.
                view = View(message=text(phrase), notice=view.notice)
            case Listen(digits, named, turn, turns):
                view = replace(
                    view,
                    heading=f"{text(Label.ITEM if self._enrolling else Label.TRY)} {turn} {text(Label.OF)} {turns}",
                    message=text(Phrase.SAY_NAME_AND_DIGITS if named else Phrase.SAY_DIGITS),
                    symbols=digits,
                    keys=text(Label.ENROLMENT_KEYS if self._enrolling else Label.ENTRY_KEYS),
                )
            case AwaitKey(keyed, asked) if asked:
                view = View(
                    message=text(asked), detail=" ".join(keyed), notice=view.notice, keys=text(Label.NUMBER_KEYS)
                )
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
            _band(_meter(view.level, self._prompts.text(Label.SPEAK_NOW)), 3),
            _band(Text(view.keys, style="dim"), 1),
        )
        title = Text(" · ".join(filter(None, [printable(self._title), view.heading])))
        yield Panel(body, title=title, border_style=view.colour, height=console.height)


def _band(content: RenderableType, lines: int | None = None) -> Layout:
    return Layout(Align.center(content, vertical="middle"), size=lines)


def _meter(level: float | None, label: str) -> Text:
    if level is None:
        return Text()
    lit = round(min(level, 1) * METER_CELLS)
    return Text.assemble(
        (f"{label}  ", "bold green"),
        ("█" * lit, "red" if lit == METER_CELLS else "green"),
        ("░" * (METER_CELLS - lit), "dim"),
    )
