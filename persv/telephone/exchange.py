"""A process that carries the calls of one kind of line, and decides nothing.

Apart from the server, its prompts keep time however busy the engine is, and a crash in a native library ends only its
own calls. It serves all calls on one tick, which costs far less than waking for each packet.
"""

import asyncio
import resource
import signal
import threading
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from itertools import count
from multiprocessing.connection import Connection
from typing import Protocol

from persv.errors import PersvError
from persv.settings.telephone import Address
from persv.telephone.leg import Leg, LineDown, Wire
from persv.telephone.logs import log_as_json
from persv.telephone.messages import TICK_SECONDS, Ended, Failed, Opened, Order, Report, Ringing

MAX_OPEN_FILES = 10_000
HEARTBEAT_SECONDS = 1


class Trunk(Protocol):
    """A kind of line. It is made in the server, and opened in the exchange."""

    name: str
    address: Address

    async def open(self, exchange: "Exchange") -> Address:
        """Listen, and ring the exchange for each call."""

    async def close(self) -> None: ...


class Exchange:
    def __init__(self, server: Connection) -> None:
        self._server = server
        self._legs: dict[int, Leg] = {}
        self._numbers = count(1)
        self._reports: list[Report] = []
        self._reported_at = 0.0
        self._tasks: set[asyncio.Future[None]] = set()
        self._running = True

    def ring(self, wire: Wire, peer: str, number: str) -> None:
        call = next(self._numbers)
        self._legs[call] = Leg(call, wire, self.report, time.monotonic())
        self.report(Ringing(call, peer, number))

    def report(self, report: Report) -> None:
        self._reports.append(report)

    def start(self, job: Awaitable[None]) -> None:
        """The event loop itself does not keep a task alive."""
        task = asyncio.ensure_future(job)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def stop(self) -> None:
        self._running = False

    async def run(self, trunk: Trunk) -> None:
        try:
            self._server.send([Opened(await trunk.open(self))])
        except PersvError as error:
            self._server.send([Failed(str(error))])
            return
        call_soon = asyncio.get_running_loop().call_soon_threadsafe
        threading.Thread(target=self._take_orders, args=[call_soon], daemon=True).start()
        while self._running:
            self._tick(time.monotonic())
            await asyncio.sleep(TICK_SECONDS - time.monotonic() % TICK_SECONDS)
        for leg in self._legs.values():
            leg.wire.close()
        await trunk.close()

    def _tick(self, now: float) -> None:
        for call, leg in list(self._legs.items()):
            try:
                leg.tick(now)
            except LineDown as reason:
                self._legs.pop(call).wire.close()
                self.report(Ended(call, str(reason)))
        if self._reports or now - self._reported_at > HEARTBEAT_SECONDS:
            reports, self._reports, self._reported_at = self._reports, [], now
            with suppress(OSError):  # the server has gone, as `_take_orders` will find
                self._server.send(reports)

    def _take_orders(self, call_soon: Callable[..., object]) -> None:
        """In a thread, so that the two processes never wait for each other to read. None says to stop."""
        with suppress(EOFError, OSError):
            while order := self._server.recv():
                call_soon(self._obey, order)
        call_soon(self.stop)

    def _obey(self, order: Order) -> None:
        if leg := self._legs.get(order.call):
            with suppress(LineDown):  # which the next tick finds too
                leg.obey(order, time.monotonic())


def run_exchange(trunk: Trunk, server: Connection) -> None:
    for stop in (signal.SIGINT, signal.SIGTERM):  # sent to the whole group, but the server lets calls finish first
        signal.signal(stop, signal.SIG_IGN)
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, MAX_OPEN_FILES)), hard))
    log_as_json()
    asyncio.run(Exchange(server).run(trunk))
