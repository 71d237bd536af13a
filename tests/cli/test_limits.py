"""Input past each limit of docs/limits.md, with the command's memory and processor time capped."""

import gzip
import json
import os
import resource
import subprocess
import unittest

from harness import KLYNGE, LINES, TEXTS, as_bytes, json_lines
from office import docx, xlsx
from serving import DOCUMENTS, ServerTest
from test_warc import record, reply

MIB = 1 << 20
SECONDS = 20


def caps(mib):
    return (resource.RLIMIT_AS, (mib * MIB,) * 2), (resource.RLIMIT_CPU, (SECONDS,) * 2)


def run_capped(arguments, mib, **options):
    return subprocess.run([KLYNGE, *arguments], capture_output=True, text=True, **options,
                          preexec_fn=lambda: [resource.setrlimit(*cap) for cap in caps(mib)])


def bomb(unit, mib, head="", tail=""):
    """Many gzip members, of which only one has to be packed."""
    middle = gzip.compress(as_bytes(unit * (MIB // len(unit))))
    return gzip.compress(head.encode()) + middle * mib + gzip.compress(tail.encode())


def setUpModule():
    if run_capped(["--version"], 300).returncode:
        raise unittest.SkipTest("AddressSanitizer does not run under a cap on memory")


class Limits(ServerTest):
    def refused(self, message, *arguments, mib=300):
        with self.subTest(message):
            done = run_capped([*arguments, "--threads=1"], mib, cwd=self.folder)
            self.assertIn(message, done.stderr)
            self.assertIn(done.returncode, (0,) if "skipped" in done.stderr else (1, 2))

    def unread(self, message, name, content, *options, mib=300):
        self.refused(message, "cluster", self.write(name, content), *options, mib=mib)

    def sparse(self, name, mib):
        os.truncate(self.folder / self.write(name, LINES * 10000), mib * MIB)
        return name

    def test_sizes(self):
        self.unread("more than 10000000 documents", "a.gz", bomb("a\n", 20), mib=1200)
        self.refused("larger than 16384 MiB", "cluster", self.sparse("a.txt", 16384))
        self.refused("2000 MiB in one piece", "cluster", self.sparse("b.txt", 2010), mib=4500)
        self.unread("the page is larger than 64 MiB", "a.html.gz", bomb("a", 65))
        self.unread("the page is larger than 64 MiB", "a.warc", record(reply(""), length=65 * MIB))

    def test_the_text_of_a_document(self):
        name = self.write("a.txt", b"a" * (256 * MIB + 1))
        self.refused("more than 256 MiB of text", "cluster", name, "--split=files", mib=1500)
        self.refused("more than 256 MiB of text", "index", "i", name, "--split=files", mib=1500)

    def test_widths(self):
        fields = json.dumps({f"f{n}": "a" for n in range(10001)})
        self.unread("more than 10000 different fields", "a.json", fields)
        self.unread("more than 10000 columns", "a.csv", "a," * 10000 + "a\n")
        self.unread("more than 4096 bytes", "a.json", f'[{{"{"k" * MIB}": {fields}}}]')
        self.unread("more than 20000000 values", "a.jsonl.gz", bomb("{},", 100, '{"a":[', "{}]}"),
                    mib=2500)
        attributes = " ".join(f'a{n}=""' for n in range(100000))
        self.unread("more than 1000 attributes", "a.xml", f"<searchresult {attributes}/>")
        self.unread("too many different names", "a.html", f"<p {attributes}>")
        self.unread("unmatched tags", "a.html", "<div>" * 30000 + "</p>" * 30000 + "</x>" * 30000)

    def test_nesting(self):
        self.unread("nested more than 64 deep", "a.json", '[{"a":' + "[" * MIB)
        self.unread("nested more than 256 deep", "a.xml", "<searchresult>" + "<a>" * MIB)

    def test_expansion(self):
        self.unread("the gzip data expands more than 200 times", "a.gz", bomb("a", 4000), mib=500)
        self.unread("expands more than 200 times", "a.xlsx", xlsx([], strings=" " * 130 * MIB))
        self.unread("declares entities", "a.docx",
                    docx("&b;", prolog='<!DOCTYPE d [<!ENTITY a "a"><!ENTITY b "&a;&a;">]>'))
        packed = "Content-Encoding: gzip\r\n"
        self.unread("the body unpacks to more than", "a.warc",
                    record(reply(gzip.compress(b"a" * 8 * MIB), packed)))
        self.unread("the pages unpack to more than 200 times", "a.warc",
                    record(reply(gzip.compress(b" " * (MIB - 1)), packed)) * 3000)

    def test_patterns(self):
        self.unread("takes too long", "a.txt", f"{'a' * 60} x\n{'a' * 60} y\nz",
                    "--ban-regex=(a+)+b")
        letters = "bcdefghijklmnopqrstuvwxyz"
        words = [f"{'a' * 14}{x}{y}{z}" for x in letters for y in letters for z in letters]
        self.unread("takes too long", "a.txt", "".join(f"{w} oak\n{w} elm\n" for w in words),
                    "--ban-regex=^(a+)+$")
        self.unread("longer than any label", "a.txt", LINES, "--ban=" + "* a " * 16)

    def test_clustering(self):
        self.unread("from 0 to 10000", "a.txt", LINES, "--clusters=10001")
        self.unread("from 1 to 10", "a.txt", LINES, "--depth=11")
        self.unread("at most 30000 distinct", "a.txt", "".join(f"w{n} oak\n" for n in range(30001)),
                    "--algorithm=agglomerative")

    def test_an_index_and_its_queries(self):
        long_id = self.write("a.jsonl", json_lines([{"id": "a" * 65537, "text": "oak"}]))
        self.refused("an id has more than 64 KiB", "index", "i", long_id)
        self.klynge("index", "i", stdin=LINES)
        self.refused("more than 1024 words", "search", "i", "solar " * 1025)
        self.refused("longer than 64 KiB", "search", "i", "a" * 65537)
        self.refused("nests more than 32 deep", "search", "i", "(" * 60000)
        self.refused("to 1000000", "search", "i", "solar", "--top=1000001")
        self.refused("to 100000", "search", "i", "solar", "--snippet-length=100001")

    def test_the_server(self):
        self.klynge("index", "i", stdin=LINES)
        self.serve("--index=i", "--workers=1")
        for cap in caps(2000):
            resource.prlimit(self.process.pid, *cap)
        pages = record(reply(gzip.compress(b"a" * (MIB - 1)), "Content-Encoding: gzip\r\n"))
        pages += record(" " * 8000, kind="request")  # keeps the expansion below 200
        for message, path, body in (
                ("larger than 100 MiB", "cluster", bomb("a", 4000)),
                ("values, an object counting as 8", "cluster", bomb("{},", 99, "[", "{}]")),
                ("unpack to more than 400 MiB", "cluster?name=a.warc", pages * 3000),
                ("more than 200000 documents", "cluster", ["a"] * 200001),
                ("more than 200000 documents", "search?query=a&top=200001", None),
                ("top times snippet-length", "search?query=a&top=2000&snippet-length=99999", None),
                ("at most 1000 clusters", "cluster?clusters=1001", TEXTS),
                ("at most 250 clusters", "cluster?clusters=251&algorithm=lingo", TEXTS),
                ("more than 100000 parameters", "cluster",
                 {"documents": DOCUMENTS, "parameters": {"ban": ["a"] * 100001}}),
                ("more than 2000 regular", "cluster",
                 {"documents": DOCUMENTS, "parameters": {"ban-regex": ["a"] * 2001}})):
            with self.subTest(message):
                self.assertIn(message, self.refusal(f"/api/{path}", body, 413))
