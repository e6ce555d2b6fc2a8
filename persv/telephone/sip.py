"""SIP calls, taken directly or as an extension of a PBX, through baresip."""

import asyncio
import logging
import os
import socket
import sys
from contextlib import suppress
from ipaddress import ip_network
from pathlib import Path
from typing import Literal

import baresip
from baresip import BaresipError, Call, Event, StackEvent

from persv.errors import PersvError
from persv.settings.telephone import Address, Registration, TelephoneSettings, includes
from persv.telephone import sip_native
from persv.telephone.exchange import Exchange
from persv.telephone.firewall import admit_only
from persv.telephone.leg import LineDown
from persv.telephone.logs import log_as_json
from persv.telephone.messages import Registered, TurnedAway
from persv.telephone.sip_wire import SipWire

MAX_CALLS = 240  # the binding has room for the audio of 256
STUCK_SECONDS = 20
REGISTER_SECONDS = 120
RTP_TIMEOUT_SECONDS = 60
JITTER_MILLISECONDS = 40


class SipTrunk:
    name = "sip"

    def __init__(self, address: Address, settings: TelephoneSettings) -> None:
        self.address = address
        self._settings = settings

    async def open(self, exchange: Exchange) -> Address:
        self._exchange = exchange
        self.address = _free(self.address)
        _silence_the_stack()
        self._runtime = baresip.Runtime(command_timeout=STUCK_SECONDS)
        try:
            await self._runtime.start(self._config())
            self._shut_out_strangers()
            await self._add(_for_any_number(self.address, "udp"))
            await self._add(_for_any_number(self.address, "tcp"))
            for registration in self._settings.registrations:
                await self._register(registration)
        except (BaresipError, OSError, ValueError) as error:
            await self.close()
            raise PersvError(f"cannot take SIP calls on {self.address}: {error}") from error
        exchange.start(self._stop_if_stuck())
        return self.address

    async def close(self) -> None:
        """It hangs up, and unregisters."""
        with suppress(BaresipError):
            await self._runtime.close()

    async def _stop_if_stuck(self) -> None:
        """The server then starts another process."""
        with suppress(BaresipError):
            while True:
                await asyncio.sleep(1)
                await self._runtime.set_sip_trace(False)  # any command shows that the stack's thread still runs
        self._exchange.stop()

    def _config(self) -> baresip.Config:
        directives = {
            "sip_listen": self.address,
            "sip_transports": "udp,tcp",
            "sip_cuser_random": "no",  # a PBX calls the contact that we register, which must be the extension
            "call_hold_other_calls": "no",
            "audio_jitter_buffer_type": "fixed",
            "audio_jitter_buffer_ms": f"{JITTER_MILLISECONDS}-{JITTER_MILLISECONDS}",
        }
        return baresip.Config(
            net_interface=self.address.host,
            native_log_level="error",
            max_concurrent_calls=MAX_CALLS,
            rtp_timeout=RTP_TIMEOUT_SECONDS,
            extra_config_text="\n".join(f"{name} {value}" for name, value in directives.items()),
        )

    def _shut_out_strangers(self) -> None:
        for descriptor in [int(file.name) for file in Path("/proc/self/fd").iterdir() if file.is_socket()]:
            with socket.socket(fileno=os.dup(descriptor)) as each:
                if each.family in (socket.AF_INET, socket.AF_INET6) and each.getsockname()[1] == self.address.port:
                    admit_only(descriptor, self._settings.sip_peers)

    async def _add(self, account: baresip.Account) -> baresip.UserAgent:
        agent = await baresip.UserAgent.create(self._runtime, account, transfer_policy="reject")
        agent.on_incoming(lambda call: self._exchange.start(self._ring(call)))
        return agent

    async def _register(self, at: Registration) -> None:
        """The stack renews the registration, and tries again after a failure."""
        password = at.password.get_secret_value()
        account = baresip.Account(
            at.user, at.server, password, reg_interval=REGISTER_SECONDS, transport=at.transport, auth_user=at.auth_user
        )
        agent = await self._add(account)

        def report(event: StackEvent) -> None:
            if event.event in (Event.REGISTER_OK, Event.REGISTER_FAIL):
                failure = None if event.event is Event.REGISTER_OK else event.text or "no answer"
                self._exchange.report(Registered(at.extension, failure))

        async def register() -> None:
            try:
                await agent.register()
            except BaresipError as error:
                self._exchange.report(Registered(at.extension, str(error)))

        agent.on(report)
        self._exchange.start(register())

    async def _ring(self, call: Call) -> None:
        peer = ""
        try:
            peer, number = await asyncio.to_thread(sip_native.caller, call.call_id or "")
            if not includes(self._settings.sip_peers, peer):
                raise LineDown("not a named peer")
        except LineDown as reason:
            self._exchange.report(TurnedAway(peer, str(reason)))
            SipWire(call, self._exchange, ()).close()
            return
        media_peers = (ip_network(peer),) if self._settings.intercom_at(peer) else self._settings.peers
        self._exchange.ring(SipWire(call, self._exchange, media_peers), peer, number)


def _for_any_number(address: Address, transport: Literal["udp", "tcp"]) -> baresip.Account:
    return baresip.Account(
        "persv", str(address), "", reg_interval=0, transport=transport, extra_params=("catchall=yes",)
    )


def _silence_the_stack() -> None:
    """Its log may quote keys and caller IDs, and it prints a line of its own for every malformed packet."""
    logging.getLogger("baresip").setLevel(logging.CRITICAL)
    sys.stderr = os.fdopen(os.dup(2), "w", buffering=1)
    with Path(os.devnull).open("wb") as nowhere:
        for descriptor in (1, 2):
            os.dup2(nowhere.fileno(), descriptor)
    log_as_json()


def _free(address: Address) -> Address:
    """The stack would not say why it cannot listen, nor choose one port for both TCP and UDP."""
    family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
    try:
        with socket.create_server(address, family=family) as tcp, socket.socket(family, socket.SOCK_DGRAM) as udp:
            udp.bind(tcp.getsockname())
            return Address(*udp.getsockname()[:2])
    except OSError as error:
        raise PersvError(f"cannot listen on {address}: {os.strerror(error.errno or 0)}") from error
