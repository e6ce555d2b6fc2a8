"""A relay that takes its commands as web requests."""

import time
from contextlib import suppress
from functools import cache
from urllib.parse import urlsplit

import httpx

from persv.doors.outputs import with_duration
from persv.errors import PersvError
from persv.network import DROP_UNSENT, Unconfirmed, seconds_until, verifying_tls, why_unreachable
from persv.settings.doors import DoorSettings

MAX_ANSWER_BYTES = 65_536
PROBE_PATH = "/persv-check"

_cached_tls = cache(verifying_tls)  # reading the system's authorities takes longer than an unlock


class _HungUp(Unconfirmed):
    pass


class HttpOutput:
    """Messages name only the host, since the rest of an address may be a secret."""

    def __init__(self, settings: DoorSettings) -> None:
        self._settings = settings
        self._tls = verifying_tls(settings.ca_file) if settings.ca_file else _cached_tls(None)

    def check(self, deadline: float) -> None:
        """Any answer to a request that means nothing will do, even hanging up, as the smallest servers do."""
        address = urlsplit(self._settings.unlock_url.get_secret_value())
        try:
            with suppress(_HungUp):
                self._request("OPTIONS", f"{address.scheme}://{address.netloc}{PROBE_PATH}", "", deadline)
        except Unconfirmed as error:
            raise PersvError(str(error)) from error

    def unlock(self, seconds: float, deadline: float) -> None:
        self.check(deadline)  # a relay that has stalled would find the unlock waiting when it woke
        url, body = (with_duration(part, seconds) for part in (self._settings.unlock_url, self._settings.unlock_body))
        if self._settings.confirmation.encode() not in self._command(url, body, deadline):
            raise Unconfirmed(f"the answer of {_name(url)} lacks the confirmation; check that and unlock_url")

    def keep_alive(self) -> None:
        pass

    def lock(self, deadline: float) -> None:
        if url := self._settings.lock_url.get_secret_value():
            self._command(url, self._settings.lock_body.get_secret_value(), deadline)

    def _command(self, url: str, body: str, deadline: float) -> bytes:
        status, answer = self._request(self._settings.method, url, body, deadline)
        if httpx.codes.is_success(status):
            return answer
        problem = f"{_name(url)} answered {status} {httpx.codes.get_reason_phrase(status)}"
        if status in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
            raise PersvError(f"{problem}; check username, password, auth and headers")
        if httpx.codes.is_client_error(status):
            raise PersvError(f"{problem}; check the address, method and body")
        fix = "persv follows no redirect, so give the final address" if httpx.codes.is_redirect(status) else "check it"
        raise Unconfirmed(f"{problem}; {fix}")

    def _request(self, method: str, url: str, body: str, deadline: float) -> tuple[int, bytes]:
        sent = False

        def trace(step: str, _: object) -> None:
            nonlocal sent
            if step.endswith("send_request_headers.started"):
                if time.monotonic() >= deadline:  # as after a slow look-up of its name
                    raise httpx.ConnectTimeout("too late to send")
                sent = True

        try:
            with (
                self._client(body, deadline, signed_in=method != "OPTIONS") as client,
                client.stream(method, url, content=body, extensions={"trace": trace}) as response,
            ):
                answer = b""
                for chunk in response.iter_raw():
                    answer += chunk
                    if len(answer) > MAX_ANSWER_BYTES or time.monotonic() >= deadline:
                        break
                return response.status_code, answer
        except Exception as error:  # httpx has several families, and once the request has left, each leaves doubt
            if isinstance(error, PersvError):
                raise
            hung_up = isinstance(error, httpx.RemoteProtocolError | httpx.ReadError)
            failure = PersvError if not sent else _HungUp if hung_up else Unconfirmed
            raise failure(f"cannot reach {_name(url)}: {why_unreachable(error)}") from error

    def _client(self, body: str, deadline: float, signed_in: bool) -> httpx.Client:
        settings = self._settings
        headers, auth = httpx.Headers({"Accept-Encoding": "identity"}), None
        if body.startswith(("{", "[")):
            headers["Content-Type"] = "application/json"
        if signed_in:
            headers.update({name: value.get_secret_value().strip() for name, value in settings.headers.items()})
        if signed_in and settings.username:
            scheme = httpx.DigestAuth if settings.auth == "digest" else httpx.BasicAuth
            auth = scheme(settings.username, settings.password.get_secret_value())
        transport = httpx.HTTPTransport(verify=self._tls, retries=0, socket_options=[DROP_UNSENT])
        timeout = seconds_until(deadline)
        return httpx.Client(
            transport=transport, headers=headers, auth=auth, timeout=timeout, trust_env=False, follow_redirects=False
        )


def _name(url: str) -> str:
    return f"the relay at {urlsplit(url).netloc}"
