"""The server's guards: who is answered, its limits, slow clients, overload and stopping."""

import gzip
import json
import random
import select
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from http.client import IncompleteRead

from harness import GROUPS, TEXTS, groups
from serving import DOCUMENTS, PATIENCE, ServerTest, read_reply, wait_for

PATH = "/api/cluster"
BODY = json.dumps(TEXTS)
MIB = 1 << 20


def endless_body(padding=0):
    """Hours of work: each of many regular expressions is slow on each of many words."""
    chance = random.Random(1)
    words = ["".join(chance.choices("abcdefgh", k=12)) for _ in range(4000)]
    texts = [" ".join(words[i : i + 20]) for i in range(0, len(words), 10)]
    bans = [rf"(\w+)+{i}" for i in range(2000)]
    return json.dumps({"documents": texts, "parameters": {"ban-regex": bans}}) + " " * padding


def is_closed(raw, wait=0):
    try:
        return bool(select.select([raw], [], [], wait)[0]) and not raw.recv(1)
    except ConnectionError:
        return True


class Access(ServerTest):
    def test_a_foreign_host_is_refused(self):
        self.serve("--allow-host=topics.example")
        for host in ("localhost", "LOCALHOST:1", "127.0.0.1:80", "[::1]:8080", "Topics.example:1"):
            self.ask("/health", headers={"Host": host})
        for host in ("other.example", "localhost.example", "127.0.0.1.example", "192.0.2.1", ""):
            for path, body in (("/", None), (PATH, BODY), ("/service/list", None)):
                self.assertIn("Host", self.refusal(path, body, 403, headers={"Host": host}))

    def test_only_named_origins_get_access(self):
        ours, other = "https://app.example", "https://app.example.net"
        for options, granted in (([], {}), ([f"--allow-origin={ours}"], {ours: ours}),
                                 (["--allow-origin=*"], {ours: "*", other: "*"})):
            self.serve(*options)
            for origin in (ours, other):
                for method, status in (("OPTIONS", 200), ("POST", 400)):
                    headers = self.ask("/service/cluster", "", status, method,
                                       {"Origin": origin}).headers
                    self.assertEqual(headers["Access-Control-Allow-Origin"], granted.get(origin))
                    self.assertEqual(headers["Access-Control-Allow-Methods"],
                                     "GET, POST" if origin in granted else None)

    def test_paths_and_methods(self):
        self.write("private.json", "{}")
        self.serve()
        for path in ("/private.json", "/../private.json", "/api", "/health/"):
            self.refusal(path, status=404)
        self.assertEqual(self.ask(PATH, status=405).headers["Allow"], "POST, OPTIONS")
        self.refusal("/", "", 405, method="PUT")
        self.refusal(PATH, BODY, 415, headers={"Content-Encoding": "br"})
        self.assertIn("default-src 'none'", self.ask("/").headers["Content-Security-Policy"])
        self.assertEqual(self.ask("/", method="HEAD").body, b"")

    def test_gzip(self):
        self.serve()
        plain = self.ask("/service/list")
        for accepted, packed in (("br, GZIP;q=0.5", True), ("gzip; q=0", False), ("br", False)):
            reply = self.ask("/service/list", headers={"Accept-Encoding": accepted})
            self.assertEqual(reply.headers["Content-Encoding"], "gzip" if packed else None)
            self.assertEqual(gzip.decompress(reply.body) if packed else reply.body, plain.body)
        headers = {"Accept-Encoding": "gzip", "Content-Encoding": "gzip"}
        reply = self.ask(PATH, gzip.compress(BODY.encode() + b" " * MIB), headers=headers)
        self.assertEqual(groups(reply.json), GROUPS)

    def test_the_log_holds_nothing_that_the_client_wrote(self):
        self.serve()
        self.ask(PATH + "?query=secret", ["secret", "secret"])
        self.ask(PATH + "?secret", ["secret"], 400)
        self.ask("/secret", status=404, method="SECRET")
        self.stop(self.process, self.log)
        self.assertRegex(self.log.read_text(),
                         r"Z 127.0.0.1 POST /api/cluster 200 in=20 out=\d+ documents=2 ms=")
        self.assertEqual(self.log.read_text().count("\n"), 4)
        self.assertNotIn("secret", self.log.read_text().lower())

    def test_wrong_usage(self):
        for option in ("--port=1.5", "--max-body=0", "--timeout=x", "--allow-origin=a.example",
                       "--allow-origin=https://a.example/", "--output=x"):
            self.assert_refused(option.partition("=")[0], "serve", option, status=2)
        self.serve()
        self.assert_refused("already in use", "serve", f"--port={self.port}")


class Limits(ServerTest):
    def test_body_size(self):
        self.serve("--max-body=1")
        self.ask(PATH, BODY.ljust(MIB))
        for body in (BODY.ljust(MIB + 1), b" " * 20 * MIB, gzip.compress(b" " * 20 * MIB),
                     iter([b" " * MIB] * 3)):
            self.assertIn("larger than 1 MiB", self.refusal(PATH, body, 413))
        self.assertEqual(read_reply(self.begin_post(PATH, 1 << 40)).status, 413)

    def test_counts(self):
        self.serve("--max-documents=9")
        self.ask(PATH, TEXTS)
        for path, body, message in (
            (PATH, TEXTS + [""], "9 documents"),
            ("/service/cluster?template=stc", {"documents": DOCUMENTS + [{}]}, "9 documents"),
            (PATH, '[{"a": [' + "{}," * 2000000 + "{}]}]", "values"),
            (PATH + "?algorithm=lingo&clusters=251", TEXTS, "250 clusters"),
            (PATH, {"documents": [], "parameters": {"ban_regex": ["a"] * 2001}}, "regular"),
            (PATH, {"documents": [], "parameters": {"ban": ["a"] * 100001}}, "entries"),
        ):
            self.assertIn(message, self.refusal(path, body, 413))

    def test_work_has_its_own_limit_and_no_time_out(self):
        self.serve("--max-seconds=1.5", "--timeout=1")
        self.assertIn("1.5 seconds", self.refusal(PATH, endless_body(), 413))

    def test_silent_and_dripping_clients_are_cut_off(self):
        self.serve("--timeout=0.2")
        silent = self.send_raw("")
        for raw in (self.send_raw("GET /health HTTP/1.1\r\nA: "), self.begin_post(PATH, 99999)):
            for _ in range(PATIENCE * 20):
                if is_closed(raw, 0.05):
                    break
                raw.sendall(b"a")
            self.assertTrue(is_closed(raw))
        self.assertTrue(is_closed(silent, PATIENCE))

    def test_a_client_that_does_not_read_is_cut_off(self):
        self.serve("--timeout=1")
        body = json.dumps([{"text": "oak shelf", "id": "1" * 24 * MIB}])
        raw = self.begin_post(PATH, len(body), body)
        wait_for(lambda: " 200 " in self.log.read_text())
        self.assertRaises((IncompleteRead, ConnectionError), read_reply, raw)


class Load(ServerTest):
    def begin(self, body):
        return self.begin_post(PATH, len(body), body)

    def test_heavy_requests_leave_room_for_light_ones(self):
        """One is heavy by its size, the other proves so. Whichever comes second is refused."""
        self.serve("--workers=1", "--queue=0", "--max-seconds=9999")
        both = [self.begin(endless_body(MIB)), self.begin(endless_body())]
        refused = read_reply(select.select(both, [], [], PATIENCE)[0][0])
        self.assertEqual((refused.status, refused.headers["Retry-After"]), (503, "1"))
        self.assertEqual(groups(self.ask(PATH, BODY).json), GROUPS)
        self.assertIn("busy", self.refusal(PATH, BODY.ljust(MIB), 503))
        for raw in both:
            raw.close()
        wait_for(lambda: read_reply(self.begin(BODY.ljust(MIB))).status == 200)

    def test_bodies_share_a_budget(self):
        self.serve("--max-body=1")

        def crowds_out():
            uploads = [self.begin_post(PATH, MIB, BODY.ljust(MIB - 1)) for _ in range(6)]
            self.ask(PATH, BODY)
            for raw in uploads:
                raw.sendall(b" ")
            return 503 in [read_reply(raw).status for raw in uploads]

        wait_for(crowds_out)
        self.ask(PATH, BODY.ljust(MIB))

    def test_many_clients_get_their_own_answers(self):
        self.serve("--workers=1")

        def talk(seed):
            chance, connection = random.Random(seed), self.connect()
            for _ in range(20):
                order = chance.sample(range(9), 9)
                body = json.dumps([TEXTS[i] for i in order]).ljust(chance.choice([0, 300000]))
                self.ask(PATH, body[: chance.randrange(99)], 400, connection=connection)
                self.assertEqual(groups(self.ask(PATH, body, connection=connection).json),
                                 sorted(sorted(map(order.index, group)) for group in GROUPS))

        with ThreadPoolExecutor(16) as pool:
            list(pool.map(talk, range(16)))

    def refuses_connections(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) != 0

    def test_sigterm_lets_a_request_finish(self):
        self.serve()
        idle = self.send_raw("")
        raw = self.send_raw(f"POST {PATH} HTTP/1.1\r\nHost: localhost\r\n"
                            f"Content-Length: {len(BODY)}\r\nExpect: 100-continue\r\n\r\n")
        self.assertIn(b"100 Continue", raw.recv(99))
        self.process.send_signal(signal.SIGTERM)
        wait_for(self.refuses_connections)
        raw.sendall(BODY.encode())
        self.assertEqual(groups(read_reply(raw).json), GROUPS)
        self.assertEqual(self.process.wait(PATIENCE), 0)
        self.assertTrue(is_closed(idle))
