"""When a door locks again: at the end of the last of its unlocks, and then again and again until that has worked."""

import syslog
import threading
import time

from persv.doors.outputs import Output
from persv.errors import PersvError
from persv.network import Unconfirmed

TICK_SECONDS = 0.2
CONFIRM_SECONDS = 3
RETRY_SECONDS = 1
GIVE_UP_SECONDS = 3600


class Timer:
    def __init__(self) -> None:
        self.fault = ""  # why the door did not lock
        self._changed = threading.Condition()
        self._unlocked: Output | None = None  # the output that may be unlocked
        self._locks_at = 0.0
        self._tries = 0
        self._stopped = False

    @property
    def is_idle(self) -> bool:
        return self._unlocked is None

    def unlock(self, output: Output, seconds: float, deadline: float) -> None:
        with self._changed:
            now = time.monotonic()
            if now >= deadline or self._stopped:
                raise PersvError("its holder process was busy or stopping; try again")
            if self._unlocked and not self.fault:
                output = self._unlocked
            try:
                output.unlock(max(seconds, self._locks_at - now), deadline)
                if time.monotonic() > deadline:  # the person is being told that it failed
                    raise Unconfirmed("the relay answered too late; check it and the network")
            except Unconfirmed:
                self._lock_after(output, 0)
                raise
            self.fault = ""
            self._lock_after(output, seconds)

    def lock(self, output: Output) -> None:
        """Lock a door that another holder left, unless it has been unlocked since."""
        with self._changed:
            if self.is_idle:
                self._lock_after(output, 0)
                if fault := self.await_lock():
                    raise PersvError(fault)

    def await_lock(self) -> str:
        """The fault, if any, of the next try to lock."""
        with self._changed:
            tries = self._tries
            self._changed.wait_for(lambda: self.is_idle or self._tries > tries)
            return self.fault

    def run(self) -> None:
        with self._changed:
            while True:
                if not self._unlocked:
                    self._changed.wait()
                elif (left := self._locks_at - time.monotonic()) > 0:
                    self._unlocked.keep_alive()
                    self._changed.wait(min(left, TICK_SECONDS))
                elif not self._try_to_lock(self._unlocked):
                    self._changed.wait(RETRY_SECONDS)

    def stop(self) -> None:
        """Lock now, and unlock no more."""
        with self._changed:
            self._stopped = True
            if self._unlocked:
                self._try_to_lock(self._unlocked)

    def _lock_after(self, output: Output, seconds: float) -> None:
        self._unlocked = output
        self._locks_at = max(self._locks_at, time.monotonic() + seconds)
        self._changed.notify_all()

    def _try_to_lock(self, output: Output) -> bool:
        try:
            output.lock(time.monotonic() + CONFIRM_SECONDS)
            self.fault = ""
        except Exception as error:  # whatever went wrong, the next try must still come
            if not self.fault:
                syslog.syslog(syslog.LOG_ERR, "a door did not lock again; `persv doctor` says why")
            self.fault = str(error) if isinstance(error, PersvError) else type(error).__name__
        if not self.fault or time.monotonic() > self._locks_at + GIVE_UP_SECONDS:
            self._unlocked = None
        self._tries += 1
        self._changed.notify_all()
        return self.is_idle
