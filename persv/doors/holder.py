"""The holder: a small process, one for each real door, that alone drives its output.

It outlives whichever process asked for an unlock, so the door locks again even if that one is killed. It ends when the
door is locked and nobody has it open. Its standard input is the socket on which it listens.
"""

import os
import select
import signal
import socket
import syslog
import threading
import time
from contextlib import suppress

from pydantic import ValidationError

from persv.doors.outputs import Output, open_output
from persv.doors.requests import DONE, MAX_BYTES, Request, is_own_user
from persv.doors.timer import TICK_SECONDS, Timer
from persv.errors import PersvError
from persv.settings.doors import DoorSettings


def hold(listener: socket.socket) -> None:
    timer, stopping = Timer(), threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stopping.set())
    threading.Thread(target=timer.run, daemon=True).start()
    clients: list[threading.Thread] = []
    while not stopping.is_set():
        if select.select([listener], [], [], TICK_SECONDS)[0]:
            clients.append(threading.Thread(target=_serve, args=[listener.accept()[0], timer], daemon=True))
            clients[-1].start()
        elif not (clients := [client for client in clients if client.is_alive()]) and timer.is_idle:
            return
    timer.stop()
    time.sleep(TICK_SECONDS)  # for the clients to be told


def _serve(client: socket.socket, timer: Timer) -> None:
    with client, suppress(OSError):
        if not is_own_user(client):
            return
        try:
            output = open_output(DoorSettings.model_validate_json(client.recv(MAX_BYTES)))
            client.send(DONE.encode())
            if message := client.recv(MAX_BYTES):  # one that only keeps the holder alive sends no more
                request = Request.model_validate_json(message)
                _carry_out(request, output, timer)
                client.send(DONE.encode())
                if request.action == "unlock":
                    client.send((timer.await_lock() or DONE).encode())
        except PersvError as error:
            client.send(str(error).encode())
        except ValidationError:
            client.send(b"its holder process is of another version; stop every persv program, and start them again")


def _carry_out(request: Request, output: Output, timer: Timer) -> None:
    match request.action:
        case "unlock":
            timer.unlock(output, request.seconds, request.deadline)
        case "lock":
            timer.lock(output)
        case "check" if timer.fault:
            raise PersvError(f"it may still be unlocked: {timer.fault}")
        case "check":
            output.check(request.deadline)


if __name__ == "__main__":
    syslog.openlog("persv-door")
    hold(socket.socket(fileno=0))
    os._exit(0)  # gpiozero's clean-up at exit would leave the pin floating
