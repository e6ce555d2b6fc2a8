"""The audio and keys of one SIP call."""

import asyncio
import time
from collections.abc import Awaitable
from contextlib import suppress

from baresip import AudioNotActive, AudioRestarted, BaresipError, Call, CallState, Event, StackEvent

from persv.settings.telephone import Network
from persv.telephone import sip_native
from persv.telephone.exchange import Exchange
from persv.telephone.leg import LineDown
from persv.telephone.messages import BYTES_PER_SECOND
from persv.telephone.presses import Presses


class SipWire:
    frames_ahead = 8

    def __init__(self, call: Call, exchange: Exchange, peers: tuple[Network, ...]) -> None:
        self._call = call
        self._exchange = exchange
        self._peers = peers
        self._presses = Presses()
        self._failed = False
        call.on(self._on_event)

    @property
    def connected(self) -> bool:
        return self._call.state is CallState.ESTABLISHED

    def answer(self) -> None:
        self._exchange.start(self._attempt(self._answer()))

    def read(self) -> tuple[bytes, str]:
        if self._failed or self._call.state is CallState.CLOSED:
            raise LineDown("hung up")
        keys = self._presses.take()
        try:
            return self._call.audio.read(BYTES_PER_SECOND), keys
        except (AudioNotActive, AudioRestarted):  # not yet set up, or on hold
            return b"", keys

    def write(self, frames: bytes) -> None:
        with suppress(AudioNotActive, AudioRestarted):
            self._call.audio.write(frames)

    def hush(self) -> None:
        with suppress(AudioNotActive, AudioRestarted):
            self._call.audio.flush_tx()

    def close(self) -> None:
        self._call.off(self._on_event)
        end = self._call.reject if self._call.state is CallState.INCOMING else self._call.hangup
        self._exchange.start(self._attempt(end()))

    async def _answer(self) -> None:
        await self._admit_media()
        await self._call.answer()

    async def _admit_media(self) -> None:
        await asyncio.to_thread(sip_native.admit_media, self._call.call_id or "", self._peers)

    async def _attempt(self, command: Awaitable[None]) -> None:
        try:
            await command
        except (BaresipError, LineDown, OSError):
            self._failed = True

    def _on_event(self, event: StackEvent) -> None:
        match event.event:
            case Event.CALL_REMOTE_SDP:
                self._exchange.start(self._attempt(self._admit_media()))
            case Event.CALL_DTMF_START:
                self._presses.down(event.text or "", time.monotonic())
            case Event.CALL_DTMF_END:
                self._presses.up(time.monotonic())
