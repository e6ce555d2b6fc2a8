"""A terminal's keyboard or number pad, as the keys of a telephone."""

import os
import re
import select
import sys
import termios
import time
import tty
from collections import deque
from typing import Self

from persv.access.messages import ENTER_KEY, REPEAT_KEY, HungUp, Key
from persv.errors import PersvError

CONTROL_C = "\x03"
KEYS: dict[str, Key | HungUp] = {
    **{key: Key(key) for key in "0123456789*#"},
    "\n": Key(ENTER_KEY),
    "\r": Key(ENTER_KEY),
    "\x7f": Key(REPEAT_KEY),  # Backspace, since star is what cancels a number
    "\x1b": HungUp(),
}
# Arrows and function keys send sequences with Escape and digits in them, which must not count as those keys.
_PRESS = re.compile(r"\x1b[\[O][0-9;]*.|.", re.DOTALL)


class Keyboard:
    """Takes keys from standard input as they are pressed, without showing them."""

    def __init__(self, may_exit: bool = True) -> None:
        """`may_exit` lets Ctrl+C end the program. No other key ever suspends, ends or freezes it."""
        self._may_exit = may_exit
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            raise PersvError("this command needs a terminal; without one, use `persv call` or `persv enrol --from`")
        self._terminal = sys.stdin.fileno()
        self._pressed: deque[Key | HungUp] = deque()

    def __enter__(self) -> Self:
        self._mode = termios.tcgetattr(self._terminal)
        tty.setcbreak(self._terminal)
        mode = termios.tcgetattr(self._terminal)
        mode[tty.IFLAG] &= ~termios.IXON
        mode[tty.LFLAG] &= ~termios.ISIG
        termios.tcsetattr(self._terminal, termios.TCSANOW, mode)
        return self

    def __exit__(self, *_: object) -> None:
        termios.tcsetattr(self._terminal, termios.TCSAFLUSH, self._mode)

    def peek(self, seconds: float = 0) -> Key | HungUp | None:
        """The next key, which is left to be read, or None if there is none within `seconds`."""
        deadline = time.monotonic() + seconds
        while not self._pressed and select.select([self._terminal], [], [], max(deadline - time.monotonic(), 0))[0]:
            typed = os.read(self._terminal, 1024).decode("latin-1")
            if not typed:
                raise EOFError
            if self._may_exit and CONTROL_C in typed:
                raise KeyboardInterrupt
            self._pressed.extend(KEYS[press] for press in _PRESS.findall(typed) if press in KEYS)
        return self._pressed[0] if self._pressed else None

    def read(self, seconds: float = 0) -> Key | HungUp | None:
        return self._pressed.popleft() if self.peek(seconds) else None

    def put_back(self, key: Key) -> None:
        self._pressed.appendleft(key)

    def discard(self) -> None:
        termios.tcflush(self._terminal, termios.TCIFLUSH)
        self._pressed.clear()
