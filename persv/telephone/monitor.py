"""Prometheus metrics and a health check, over HTTP."""

import json
import socket
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any
from wsgiref.simple_server import WSGIRequestHandler

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, make_wsgi_app
from prometheus_client.exposition import ThreadingWSGIServer

from persv.errors import PersvError
from persv.settings.telephone import Address, Network, includes

REQUEST_SECONDS = 5


class Metrics:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        ours: dict[str, Any] = {"namespace": "persv", "registry": self.registry}
        ProcessCollector(registry=self.registry)
        self.active = Gauge("calls_active", "Calls in progress", **ours)
        self.calls = Counter("calls", "Calls that were answered, by how they ended", ["line", "ending"], **ours)
        self.refused = Counter("calls_refused", "Calls that were not answered", ["line", "reason"], **ours)
        self.line_up = Gauge("line_up", "Whether a line is listening", ["line"], **ours)
        self.call_seconds = Histogram("call_seconds", "Length of a call", buckets=(5, 10, 20, 40, 80, 160, 320), **ours)
        self.reply_seconds = Histogram(
            "reply_seconds",
            "From an answer or key to the next prompt",
            buckets=(0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5),
            **ours,
        )


class _Handler(WSGIRequestHandler):
    timeout = REQUEST_SECONDS

    def log_message(self, *_: Any) -> None:
        """A scrape is no event."""


@contextmanager
def monitoring(
    address: Address, peers: tuple[Network, ...], metrics: Metrics, faults: Callable[[], list[str]]
) -> Iterator[Address]:
    show_metrics = make_wsgi_app(metrics.registry)

    def app(request: dict[str, Any], respond: Callable[..., Any]) -> Iterable[bytes]:
        if request["PATH_INFO"] == "/metrics":
            return show_metrics(request, respond)
        if request["PATH_INFO"] != "/health":
            respond("404 Not Found", [("Content-Type", "text/plain")])
            return [b"Try /health or /metrics.\n"]
        found = faults()
        respond("503 Service Unavailable" if found else "200 OK", [("Content-Type", "application/json")])
        return [json.dumps({"healthy": not found, "faults": found}).encode()]

    class Server(ThreadingWSGIServer):
        address_family = socket.AF_INET6 if ":" in address.host else socket.AF_INET

        def verify_request(self, request: Any, client_address: Any) -> bool:
            return includes(peers, client_address[0])

        def handle_error(self, request: Any, client_address: Any) -> None:
            """A client that stalls or leaves is no fault of ours."""

    try:
        server = Server(address, _Handler)
    except OSError as error:
        raise PersvError(f"cannot listen on {address}: {error.strerror}") from error
    with server:
        server.set_app(app)
        threading.Thread(target=server.serve_forever, name="monitor", daemon=True).start()
        yield Address(address.host, server.server_port)
        server.shutdown()
