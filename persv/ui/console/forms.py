"""A question, or a form. It stays open until its work has succeeded, so an error loses nothing that was typed."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from rich.console import RenderableType
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.message import Message
from textual.widgets import Button, Input, Static

from persv.errors import PersvError
from persv.ui.console.background import Job, JobBar
from persv.ui.console.dialogs import Complaint, Dialog
from persv.ui.console.fields import Field
from persv.ui.console.look import plain

Answers = dict[str, Any]


@dataclass(frozen=True)
class Question:
    heading: str
    verb: str  # on the button
    text: RenderableType = ""
    fields: Sequence[Field] = ()
    grave: bool = False  # with no fields, the focus then starts on Cancel, so that stray keys cannot say yes
    job: Job | None = None  # through which long work shows its progress, and can be stopped


class Form(Dialog):
    CANCEL = "Cancel"
    BINDINGS: ClassVar[list[BindingType]] = [
        # With priority, the focus moves before the next key is routed. Keys that arrive in a burst, as from a password
        # manager, would otherwise all land in one line.
        Binding("tab", "app.focus_next", "Next", priority=True),
        Binding("shift+tab", "app.focus_previous", show=False, priority=True),
        Binding("enter", "enter", show=False, priority=True),
        Binding("down,right", "app.focus_next", show=False),
        Binding("up,left", "app.focus_previous", show=False),
        Binding("pagedown", "turn(1)", "More", priority=True),
        Binding("pageup", "turn(-1)", show=False, priority=True),
        Binding("escape", "close", "Cancel"),
    ]

    class Done(Message):
        """The site may have changed."""

    def __init__(self, question: Question, work: Callable[[Answers], Any], then: Callable[[Any], object]) -> None:
        """`work` runs in a thread, and `then` is given its result once the form has closed."""
        super().__init__(question.heading, "-grave" if question.grave else "")
        self._question, self._work, self._then = question, work, then
        self._job = question.job or Job()
        self._body = VerticalScroll(classes="body", can_focus=False)
        self._note, self._complaint, self._progress = Static(classes="note"), Complaint(), JobBar(self._job)
        self._yes = Button(plain(question.verb), "error" if question.grave else "primary", id="yes", compact=True)
        self._no = Button(self.CANCEL, id="no", compact=True)
        self._yes.active_effect_duration = 0  # during which it would ignore a second press
        self._working = False

    def contents(self) -> ComposeResult:
        text = self._question.text
        with self._body:
            if text:
                yield Static(plain(text) if isinstance(text, str) else text, classes="paragraph")
            yield from self._question.fields
        if any(field.note for field in self._question.fields):
            yield self._note
        yield self._complaint
        yield self._progress

    def buttons(self) -> list[Button]:
        return [self._yes, self._no]

    def on_mount(self) -> None:
        fields = self._question.fields
        self.set_focus(fields[0].control if fields else self._no if self._question.grave else self._yes)
        self.screen_layout_refresh_signal.subscribe(self, lambda _: self.refresh_bindings())

    def on_descendant_focus(self) -> None:
        self._note.update("")
        for field in self._question.fields:
            field.set_class(field.has_focus_within, "-current")
            if field.has_focus_within:
                self._note.update(plain(field.note))

    def action_enter(self) -> None:
        """Enter goes on to a later line that needs an answer, if there is one."""
        fields = self._question.fields
        here = [field.control for field in fields].index(self.focused or self)
        if later := [field for field in fields[here + 1 :] if field.unanswered]:
            self.set_focus(later[0].control)
        else:
            fields[here].control.call_later(self.call_later, self._submit)  # behind the keys that it has yet to take

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button is self._yes:
            self._submit()
        else:
            self.action_close()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "enter":
            return isinstance(self.focused, Input)
        return action != "turn" or self._overflowing is not None

    @property
    def _overflowing(self) -> VerticalScroll | None:
        return next((part for part in (self._complaint, self._body) if part.display and part.max_scroll_y), None)

    def action_turn(self, pages: int) -> None:
        if part := self._overflowing:
            part.scroll_relative(y=pages * part.size.height, animate=False)

    def action_close(self) -> None:
        if self._working:  # a change that is under way cannot be called back, so its outcome must be seen
            self._job.stopped = True
        else:
            super().action_close()

    def refused(self, cause: str) -> None:
        self._complaint.say(cause)

    def _submit(self) -> None:
        if not self._working and self.is_active:
            self._working = True
            self._job.begin("Working")
            self._complaint.say("")
            self.set_timer(0.3, self._show_progress)  # most work is over before then
            self.run_worker(self._carry_out({field.key: field.answer for field in self._question.fields}), "form")

    def _show_progress(self) -> None:
        self._progress.display = self._working

    async def _carry_out(self, answers: Answers) -> None:
        try:
            result = await asyncio.to_thread(self._work, answers)
        except PersvError as error:
            self.refused(str(error))
        else:
            self.dismiss()
            self._then(result)
        finally:
            self._working = self._progress.display = False
            self.app.post_message(self.Done())
