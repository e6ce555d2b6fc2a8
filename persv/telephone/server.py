"""`persv serve`: start the lines, keep house, and let calls finish when told to stop."""

import ctypes
import gc
import platform
import signal
import sys
import time
from contextlib import ExitStack, closing
from importlib.util import find_spec
from ipaddress import ip_address

import structlog

from persv.doors.at_site import open_door
from persv.errors import PersvError
from persv.prompts import Prompts
from persv.settings.telephone import Address, Network, TelephoneSettings
from persv.site import Site
from persv.telephone.admission import Routes
from persv.telephone.audiosocket import AudioSocketTrunk
from persv.telephone.calls import Calls
from persv.telephone.exchange import Trunk
from persv.telephone.link import Link
from persv.telephone.logs import log_as_json
from persv.telephone.monitor import Metrics, monitoring
from persv.telephone.turns import SharedVoices

POLL_SECONDS = 0.1
HOUSEKEEPING_SECONDS = 3600
LAST_RECORDS_SECONDS = 10  # for calls that were cut off to finish writing
SWITCH_SECONDS = 0.001
M_ARENA_MAX = -8  # from malloc.h

log = structlog.get_logger(__name__)


class Server:
    def __init__(self, site: Site, settings: TelephoneSettings) -> None:
        """`settings` are the site's, with the addresses of the command line."""
        self._site = site
        self._settings = settings
        self._trunks = _trunks(settings)
        if settings.monitor:
            _check_peers(settings.monitor, settings.monitor_peers, "monitor_peers")
        self._routes = Routes(settings, site.settings.doors)
        self._metrics = Metrics()
        self._links: list[Link] = []
        self._signals = 0

    def run(self) -> None:
        log_as_json()
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, self._count_signal)
        _tune_for_many_threads()
        prompts = Prompts(self._site.prompts)
        voices = SharedVoices(self._site)
        voices.prepare()
        gc.freeze()  # or each full collection would search the models while callers wait
        with ExitStack() as stack:
            wiring = [door for name, door in self._site.settings.doors.items() if name in self._routes.doors]
            doors = {door.name: stack.enter_context(closing(open_door(self._site, door))) for door in wiring}
            calls = Calls(self._site, voices, self._routes, doors, self._metrics)
            stack.callback(calls.capacity.wait_until_idle, LAST_RECORDS_SECONDS)
            for trunk in self._trunks:
                link = stack.enter_context(closing(Link(trunk, prompts, calls.ring, calls.note_refusal)))
                self._links.append(link)
                self._metrics.line_up.labels(link.name).set_function(lambda link=link: link.up)  # type: ignore[misc]
            if self._settings.monitor:
                monitor = monitoring(self._settings.monitor, self._settings.monitor_peers, self._metrics, self._faults)
                log.info("listening", line="monitor", address=str(stack.enter_context(monitor)))
            log.info("ready")
            self._keep_house_until_stopped()
            self._let_calls_finish(calls)
        log.info("stopped")

    def _count_signal(self, *_: object) -> None:
        self._signals += 1

    def _keep_house_until_stopped(self) -> None:
        due = time.monotonic()
        while not self._signals:
            if time.monotonic() >= due:
                due += HOUSEKEEPING_SECONDS
                try:
                    self._site.housekeep()
                except PersvError as error:
                    log.error("housekeeping failed", error=str(error))
            time.sleep(POLL_SECONDS)

    def _let_calls_finish(self, calls: Calls) -> None:
        """A second signal stops the wait."""
        calls.capacity.closed = True
        log.info("stopping", calls=calls.capacity.calls)
        deadline = time.monotonic() + self._settings.shutdown_seconds
        while self._signals < 2 and time.monotonic() < deadline and not calls.capacity.wait_until_idle(POLL_SECONDS):
            pass

    def _faults(self) -> list[str]:
        faults = ["shutting down"] if self._signals else []
        for link in self._links:
            faults += [] if link.up else [f"the {link.name} line is down"]
            faults += [f"{extension} is not registered" for extension, is_up in link.registered.items() if not is_up]
        try:
            self._site.store.ping()
        except PersvError:
            faults.append("the database is unavailable")
        return faults


def _tune_for_many_threads() -> None:
    sys.setswitchinterval(SWITCH_SECONDS)  # so that audio and keys need not wait long for the engine
    if platform.libc_ver()[0] == "glibc":  # which would keep a heap for every few threads, each as large as its peak
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def _trunks(settings: TelephoneSettings) -> list[Trunk]:
    trunks: list[Trunk] = []
    if settings.audiosocket:
        _check_peers(settings.audiosocket, settings.peers, "peers")
        trunks.append(AudioSocketTrunk(settings.audiosocket, settings.peers))
    if settings.sip:
        _check_peers(settings.sip, settings.sip_peers, "peers")
        if ip_address(settings.sip.host).is_unspecified:
            raise PersvError(f"SIP tells callers where it is, so give this machine's address, not {settings.sip.host}")
        if sys.platform != "linux":
            raise PersvError("SIP needs Linux, whose kernel keeps strangers' packets out; use AudioSocket here")
        if not find_spec("baresip"):
            raise PersvError('SIP needs an extra: run `pip install ".[sip]"` in persv\'s folder')
        from persv.telephone.sip import SipTrunk

        trunks.append(SipTrunk(settings.sip, settings))
    if not trunks:
        raise PersvError("there is no line to answer; set telephone.sip or telephone.audiosocket in config.yaml")
    return trunks


def _check_peers(address: Address, peers: tuple[Network, ...], setting: str) -> None:
    if not ip_address(address.host).is_loopback and all(peer.is_loopback for peer in peers):
        raise PersvError(f"to listen on {address}, name who may connect in telephone.{setting} in config.yaml")
