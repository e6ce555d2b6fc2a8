"""Work in other threads. The database is never asked on the thread that draws, since it may take long to answer."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from typing import Generic, TypeVar

from textual.app import ScreenStackError
from textual.dom import DOMNode, NoScreen
from textual.widgets import ProgressBar, Static

from persv.errors import PersvError
from persv.ui.console.look import plain

T = TypeVar("T")


class Loader(Generic[T]):
    """Reads in a thread, one read at a time, and shows the result. A request during a read brings one more."""

    def __init__(
        self, owner: DOMNode, read: Callable[[], T], show: Callable[[T], None], report: Callable[[str], None]
    ) -> None:
        """`report` is given the cause of a failed read, and an empty text after a good one."""
        self._owner, self._read, self._show, self._report = owner, read, show, report
        self._wanted = False
        self.reading = False

    def request(self) -> None:
        self._wanted = True
        if not self.reading:
            self.reading = True
            self._owner.run_worker(self._catch_up())

    async def _catch_up(self) -> None:
        try:
            while self._wanted:
                self._wanted = False
                try:
                    result = await asyncio.to_thread(self._read)
                except PersvError as error:
                    self._report(str(error))
                else:
                    self._show(result)
                    self._report("")
        except (NoScreen, ScreenStackError):
            pass  # the console locked or quit during the read, and its widgets are being taken down
        finally:
            self.reading = False


class Job:
    """How far a long task has come. Once it is stopped, the task's next report of progress ends the task."""

    def __init__(self) -> None:
        self.begin("Starting")

    def begin(self, stage: str, total: int | None = None) -> None:
        self.stage, self.done, self.total, self.stopped = stage, 0, total, False

    def advance(self, steps: int) -> None:
        if self.stopped:
            raise PersvError("stopped before the end")
        self.done += steps

    def track(self, steps: Sequence[T], stage: str) -> Iterator[T]:
        self.stage, self.done, self.total = stage, 0, len(steps)
        for step in steps:
            self.advance(1)
            yield step


class JobBar(Static):
    """Shows a job while it is displayed, and stops the job when it is itself removed."""

    def __init__(self, job: Job) -> None:
        super().__init__()
        self._job = job
        self._stage, self._bar = Static(), ProgressBar(show_eta=False)
        self.display = False

    def on_mount(self) -> None:
        self.mount(self._stage, self._bar)
        self.set_interval(0.25, self._update)

    def on_unmount(self) -> None:
        self._job.stopped = True

    def _update(self) -> None:
        job = self._job
        if self.display:
            self._stage.update(plain(f"{job.stage}… {job.done:,}" if job.done and not job.total else f"{job.stage}…"))
            self._bar.display = job.total is not None
            self._bar.update(total=job.total, progress=job.done)
