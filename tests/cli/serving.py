"""Starts `klynge serve` on a free loopback port, and talks to it."""

import http.client
import json
import re
import socket
import subprocess
import time
from dataclasses import dataclass

from harness import KLYNGE, TEXTS, CommandTest, as_bytes

PATIENCE = 60  # seconds before a test gives up; nothing is timed
DOCUMENTS = [{"text": text} for text in TEXTS]
# Case of a banner that most documents share.
BANNERED = [{"text": "Daily Bugle Digest. " * (i % 3 < 2) + text} for i, text in enumerate(TEXTS)]
BANNER_GLOBS = ["* bugle *", "* digest *", "* daily *"]


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body.decode())


def reply_of(response):
    return Reply(response.status, response.headers, response.read())


def read_reply(raw):
    response = http.client.HTTPResponse(raw)
    response.begin()
    return reply_of(response)


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.005)
    return value


class ServerTest(CommandTest):
    def serve(self, *options):
        """The methods below then talk to this server."""
        self.log = log = self.folder / f"log{time.monotonic_ns()}"
        with log.open("wb") as file:
            self.process = subprocess.Popen([KLYNGE, "serve", "--port=0", *options],
                                            cwd=self.folder, stderr=file)
        self.addCleanup(self.stop, self.process, log)
        first_line = wait_for(lambda: re.match(".*\n", log.read_text()))[0]
        self.assertIn("listening on http://127.0.0.1:", first_line)
        self.port = int(re.search(r":(\d+)/", first_line)[1])

    def stop(self, process, log):
        process.terminate()
        try:
            self.assertEqual(process.wait(PATIENCE), 0, log.read_text()[-4000:])
        finally:
            process.kill()

    def connect(self):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        self.addCleanup(connection.close)
        return connection

    def send_raw(self, text):
        raw = socket.create_connection(("127.0.0.1", self.port), PATIENCE)
        self.addCleanup(raw.close)
        raw.sendall(as_bytes(text))
        return raw

    def begin_post(self, path, length, start=b""):
        head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n"
        return self.send_raw(head.encode() + as_bytes(start))

    def ask(self, path, body=None, status=200, method=None, headers=None, connection=None):
        """GET without a body, else POST. A list or dict is sent as JSON."""
        body = json.dumps(body) if isinstance(body, (list, dict)) else body
        link = connection or self.connect()
        link.request(method or ("GET" if body is None else "POST"), path,
                     as_bytes(body) if isinstance(body, str) else body, headers or {})
        reply = reply_of(link.getresponse())
        if not connection:
            link.close()
        self.assertEqual(reply.status, status, reply.body[:500])
        return reply

    def refusal(self, path, body=None, status=400, **options):
        error = self.ask(path, body, status, **options).json
        self.assertEqual(error["type"], "BAD_REQUEST" if status < 500 else "UNHANDLED_ERROR")
        return error["message"]
