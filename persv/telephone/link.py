"""The server's end of an exchange: it starts the process, starts it again if it dies, and passes on its reports."""

import os
import socket
import struct
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection

import structlog

from persv.errors import PersvError
from persv.prompts import Prompts
from persv.telephone.exchange import Trunk, run_exchange
from persv.telephone.line import TelephoneLine
from persv.telephone.messages import (
    Ended,
    Failed,
    Heard,
    Listening,
    Opened,
    Order,
    Played,
    Pressed,
    Registered,
    Report,
    Ringing,
    TurnedAway,
)

SILENT_SECONDS = 30  # an exchange reports every second, so one that does not is stuck
RESTART_SECONDS = 1
STOP_SECONDS = 10

log = structlog.get_logger(__name__)


class Link:
    def __init__(
        self,
        trunk: Trunk,
        prompts: Prompts,
        on_ringing: Callable[[str, Ringing, TelephoneLine], None],
        on_turned_away: Callable[[str, str, str], None],
    ) -> None:
        self.name = trunk.name
        self.up = False
        self.registered: dict[str, bool] = {}
        self._trunk = trunk
        self._prompts = prompts
        self._on_ringing = on_ringing
        self._on_turned_away = on_turned_away
        self._lines: dict[int, TelephoneLine] = {}
        self._closing = threading.Event()
        self._start()
        self._thread = threading.Thread(target=self._supervise, name=f"link-{self.name}", daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Any calls that remain are hung up."""
        self._closing.set()
        self._send(None)
        self._thread.join(STOP_SECONDS)
        self._process.kill()

    def _start(self) -> None:
        context = get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self._send = _sender(self._pipe)  # calls keep their own, so that none reaches the next process
        self._process = context.Process(target=run_exchange, args=(self._trunk, far_end), daemon=True)
        self._process.start()
        far_end.close()
        with socket.socket(fileno=os.dup(self._pipe.fileno())) as same:  # cheaper than polling before each read
            same.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, struct.pack("ll", SILENT_SECONDS, 0))
        match self._reports():
            case [Opened(address)]:
                self._trunk.address, self.up = address, True
                log.info("listening", line=self.name, address=str(address), pid=self._process.pid)
            case [Failed(reason)]:
                raise PersvError(reason)
            case _:
                self._process.kill()
                raise PersvError(f"the {self.name} line did not start")

    def _supervise(self) -> None:
        while True:
            while (reports := self._reports()) is not None:
                for report in reports:
                    self._pass_on(report)
            self.up = False
            self.registered = dict.fromkeys(self.registered, False)
            for call in list(self._lines):
                self._pass_on(Ended(call, "the line closed"))
            self._process.join(RESTART_SECONDS)
            self._process.kill()
            if not self._restart():
                return

    def _restart(self) -> bool:
        if not self._closing.is_set():
            log.error("line lost", line=self.name, exit_code=self._process.exitcode)
        while not self._closing.wait(RESTART_SECONDS):
            try:
                self._start()
            except PersvError as error:
                log.error("line not restarted", line=self.name, error=str(error))
            else:
                return True
        return False

    def _reports(self) -> list[Report] | None:
        try:
            return self._pipe.recv()
        except (EOFError, OSError):
            return None

    def _pass_on(self, report: Report) -> None:
        match report:
            case Heard() | Listening() | Played() | Pressed():
                self._lines[report.call].deliver(report)
            case Ringing(call):
                self._lines[call] = TelephoneLine(call, self._send, self._prompts)
                self._on_ringing(self.name, report, self._lines[call])
            case Ended(call):
                self._lines.pop(call).deliver(report)
            case TurnedAway(peer, reason):
                self._on_turned_away(self.name, peer, reason)
            case Registered(extension, failure) if self.registered.get(extension) != (not failure):
                self.registered = self.registered | {extension: not failure}
                if failure:
                    log.error("not registered", extension=extension, error=failure)
                else:
                    log.info("registered", extension=extension)


def _sender(pipe: Connection) -> Callable[[Order | None], None]:
    lock = threading.Lock()

    def send(order: Order | None) -> None:
        with lock, suppress(OSError):  # the link is about to learn that the exchange has gone
            pipe.send(order)

    return send
