"""A real `persv serve`, on free ports of the loopback interface."""

import json
import subprocess
import sys
import threading
import urllib.error
import urllib.request

from prometheus_client.parser import text_string_to_metric_families

PATIENCE_SECONDS = 120


class Server:
    def __init__(self, folder, lines=("audiosocket",)):
        options = [part for line in (*lines, "monitor") for part in (f"--{line}", "127.0.0.1:0")]
        command = [sys.executable, "-m", "persv", "--site", folder, "serve", *options]
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, errors="replace")
        self.output = []
        self._events = []
        self._changed = threading.Condition()
        self._reader = threading.Thread(target=self._read_log, daemon=True)
        self._reader.start()
        self.wait_for("ready")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.wait()

    def wait(self):
        code = self.process.wait(PATIENCE_SECONDS)
        self._reader.join(PATIENCE_SECONDS)
        return code

    def address(self, line="audiosocket"):
        host, port = self.logged("listening", line=line)[-1]["address"].split(":")
        return host, int(port)

    def logged(self, event, **fields):
        return [each for each in list(self._events) if (fields | {"event": event}).items() <= each.items()]

    def wait_for(self, event, count=1, **fields):
        def settled():
            return len(self.logged(event, **fields)) >= count or self.process.stderr.closed

        with self._changed:
            self._changed.wait_for(settled, PATIENCE_SECONDS)
        found = self.logged(event, **fields)
        assert len(found) >= count, "".join(self.output[-50:])
        return found

    def get(self, path):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            response = direct.open("http://{}:{}{}".format(*self.address("monitor"), path))
        except urllib.error.HTTPError as error:
            response = error
        with response:
            return response.status, response.read().decode()

    def metric(self, name, **labels):
        samples = [
            each for family in text_string_to_metric_families(self.get("/metrics")[1]) for each in family.samples
        ]
        return sum(each.value for each in samples if each.name == name and labels.items() <= each.labels.items())

    def _read_log(self):
        with self.process.stderr:
            for line in self.process.stderr:
                with self._changed:
                    self.output.append(line)
                    self._events += [json.loads(line)] if line.startswith("{") else []
                    self._changed.notify_all()
        with self._changed:
            self._changed.notify_all()
