"""persv in a real pseudo-terminal, with an emulator that shows what a person would see."""

import signal
import sys
import time
from contextlib import suppress

import pexpect
import pyte

from persv.ui.glyphs import large

PATIENCE_SECONDS = 60
SHAPES = {large(digit, 3, 5).plain: digit for digit in "0123456789"}


class Terminal:
    def __init__(self, arguments, environment, columns=80, lines=24):
        self.screen = pyte.Screen(columns, lines)
        self._stream = pyte.ByteStream(self.screen)
        environment = environment | {"TERM": "xterm-256color", "PYTHONUTF8": "1"}
        environment |= {"COLUMNS": str(columns), "LINES": str(lines)}
        command = ["-m", "persv", *map(str, arguments)]
        self._child = pexpect.spawn(sys.executable, command, env=environment, dimensions=(lines, columns))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._child.close(force=True)

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def press(self, keys):
        self._child.send(keys)

    def terminate(self):
        self._child.kill(signal.SIGTERM)

    def wait_for(self, *texts):
        """The first of these texts to be on the screen."""
        return self.wait_until(lambda: next((text for text in texts if text in self.text), None))

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            alive = self._child.isalive()
            with suppress(pexpect.TIMEOUT, pexpect.EOF):  # a lull, so the screen has been drawn in full
                while time.monotonic() < deadline:
                    self._stream.feed(self._child.read_nonblocking(65536, timeout=0.03))
            if result := condition():
                return result
            assert alive, f"persv ended on:\n{self.text}"
            assert time.monotonic() < deadline, f"persv is stuck on:\n{self.text}"

    def exit_code(self):
        self._child.expect(pexpect.EOF, timeout=PATIENCE_SECONDS)
        return self._child.wait()

    def large_digits(self):
        """Read the five digits off the screen, from their shapes."""
        rows = [row for row in self.screen.display if "█" in row and "Speak now" not in row]
        left, right = min(row.index("█") for row in rows), max(row.rindex("█") for row in rows) + 1
        cells = [row[left : right : (right - left) // 23] for row in rows[:: len(rows) // 5]]
        return "".join(SHAPES["\n".join(row[start : start + 3] for row in cells)] for start in range(0, 23, 5))
