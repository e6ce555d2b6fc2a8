"""A real door, as the kiosk, the telephone server, the console and commands use it: through its holder."""

import errno
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress

from persv.doors.requests import DONE, MAX_BYTES, Action, Request, address_of, encode, is_own_user, new_socket
from persv.errors import PersvError
from persv.network import seconds_until
from persv.processes import start_helper
from persv.settings.doors import DoorSettings

START_SECONDS = 10  # for a holder to start on a small, busy computer
CONFIRM_SECONDS = 3
GRACE_SECONDS = 1  # for the holder to say why it missed the deadline
MAX_SECONDS = 3600


class WiredDoor:
    def __init__(self, settings: DoorSettings, on_fault: Callable[[str], None]) -> None:
        self._settings = settings
        self._on_fault = on_fault
        self._guard = threading.Lock()
        self._attendance: socket.socket | None = None
        self._closed = False
        self._attend()

    def unlock(self, seconds: float) -> None:
        if not 0 < seconds <= MAX_SECONDS:
            raise PersvError(f"a door unlocks for more than 0 and at most {MAX_SECONDS} seconds, not {seconds:g}")
        holder = self._ask("unlock", "did not unlock", seconds)
        threading.Thread(target=self._see_it_lock, args=[holder], name="door", daemon=True).start()
        if not self._closed:
            self._attend()  # the holder may be a new one

    def check(self) -> None:
        self._ask("check", "is not ready").close()

    def close(self) -> None:
        self._closed = True
        self._replace_attendance(None)

    def _attend(self) -> None:
        """Have the holder start now and stay, so that no visitor waits for it."""
        with suppress(OSError, PersvError):  # the next request will say what is wrong
            self._replace_attendance(self._connect(time.monotonic() + GRACE_SECONDS))

    def _replace_attendance(self, holder: socket.socket | None) -> None:
        with self._guard:
            if self._attendance:
                self._attendance.close()
            self._attendance = holder

    def _ask(self, action: Action, failed: str, seconds: float = 0) -> socket.socket:
        """The connection on which the holder has done it."""
        try:
            with ExitStack() as on_failure:
                holder = on_failure.enter_context(self._ready())
                deadline = time.monotonic() + CONFIRM_SECONDS
                holder.settimeout(CONFIRM_SECONDS + GRACE_SECONDS)
                holder.send(encode(Request(action=action, deadline=deadline, seconds=seconds)))
                if (answer := _hear(holder)) != DONE:
                    if not answer and action == "unlock":
                        threading.Thread(target=self._lock_anew, name="door").start()
                    raise PersvError(answer or "its holder process stopped")
                on_failure.pop_all()
                return holder
        except TimeoutError as error:
            raise PersvError(f"the door {self._settings.name} {failed}: no answer in time") from error
        except (OSError, PersvError) as error:
            raise PersvError(f"the door {self._settings.name} {failed}: {error}") from error

    def _see_it_lock(self, holder: socket.socket) -> None:
        with holder:
            holder.settimeout(None)
            answer = _hear(holder)
        if not answer:
            self._lock_anew()
        elif answer != DONE:
            self._on_fault(f"the door {self._settings.name} may still be unlocked: {answer}")

    def _lock_anew(self) -> None:
        """The holder was killed in the middle of an unlock, so another must end it."""
        try:
            self._ask("lock", "may still be unlocked").close()
        except PersvError as error:
            self._on_fault(str(error))

    def _ready(self) -> socket.socket:
        """A holder that was just leaving does not answer. It has had no request, so it is safe to ask another."""
        deadline = time.monotonic() + START_SECONDS
        for _ in range(3):
            with ExitStack() as on_failure:
                holder = on_failure.enter_context(self._connect(deadline))
                if (answer := _hear(holder)) == DONE:
                    on_failure.pop_all()
                    return holder
                if answer:
                    raise PersvError(answer)
        raise PersvError("its holder process does not start; install persv again")

    def _connect(self, deadline: float) -> socket.socket:
        if sys.platform != "linux":
            raise PersvError("real doors need Linux")
        address = address_of(self._settings)
        while time.monotonic() < deadline:
            with ExitStack() as on_failure, _start_holder(address), suppress(ConnectionError):
                holder = on_failure.enter_context(new_socket())
                holder.settimeout(seconds_until(deadline))
                holder.connect(address)
                if not is_own_user(holder):
                    raise PersvError("a program of another user has taken the place of its holder process")
                holder.send(encode(self._settings))
                on_failure.pop_all()
                return holder
            time.sleep(0.01)  # another process has taken the address, and is about to listen
        raise TimeoutError


def _start_holder(address: str) -> socket.socket:
    """Unless there is one. It is handed a socket that listens already, so nobody need wait for it to start."""
    listener = new_socket()
    try:
        listener.bind(address)
        listener.listen()
        holder = start_helper(["-m", "persv.doors.holder"], listener.fileno(), detached=True)
        threading.Thread(target=holder.wait, name="door", daemon=True).start()
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            listener.close()
            raise
    return listener


def _hear(holder: socket.socket) -> str:
    """Nothing if the holder has gone."""
    try:
        return holder.recv(MAX_BYTES).decode()
    except ConnectionError:
        return ""
