"""Fails each allocation of the command and the server in turn.

Each time, the answer is either the usual one or "out of memory". $STEP tries only every so many.
"""

import itertools
import json
import mmap
import os
import re
import shutil
import struct
import subprocess
from unittest import mock

import seeds
from harness import KLYNGE, LINES, TEXTS, json_lines, table
from office import docx, paragraph, pdf, xlsx
from serving import ServerTest, reply_of

STEP = int(os.environ.get("STEP", 1))
JUDGED = [{"id": n, "text": text, "topics": [str(n // 3)]} for n, text in enumerate(TEXTS)]
SCRIPTS = ("太阳能电池的价格\n太阳能电池很好\nl'été à la mer\nl'été et le vin\nİstanbul ve boğaz\n"
           "태양 전지는 좋다\nэто старый дуб\n")


class Allocations(ServerTest):
    def setUp(self):
        super().setUp()
        path = self.folder / self.write("plan", bytes(8))
        with path.open("r+b") as file:
            self.plan = mmap.mmap(file.fileno(), 0)
        self.enterContext(mock.patch.dict(os.environ, FAILURE_PLAN=str(path)))
        self.write("a.txt", LINES)

    def fail_each(self, name, attempt):
        """`attempt` gives an answer, or None if that reports a lack of memory."""
        usual = attempt()
        self.assertTrue(usual)
        with self.subTest(name):
            for number in itertools.count(1, STEP):
                struct.pack_into("q", self.plan, 0, number)
                answer = attempt()
                left, = struct.unpack("q", self.plan)
                struct.pack_into("q", self.plan, 0, 0)
                self.assertIn(answer, (usual,) if left > 0 else (usual, None), f"at {number}")
                if left > 0:
                    break
            self.assertGreater(number, 1)

    def command(self, line, stdin="", makes=None):
        def attempt():
            done = subprocess.run([KLYNGE, *line.split()], input=stdin.encode(), cwd=self.folder,
                                  capture_output=True, timeout=60)
            made = []
            for path in sorted(self.folder.glob(makes) if makes else []):
                made.append(path.is_dir() or path.read_bytes())
                shutil.rmtree(path) if path.is_dir() else path.unlink()
            if done.returncode == 1 and done.stderr.endswith(b"out of memory\n"):
                return None
            out = re.sub(rb'"ms": ?[\d.e-]+', b"", done.stdout)
            # A note that cannot be written is replaced by "out of memory", and the run goes on.
            return done.returncode, out, done.stderr.count(b"\n"), made

        self.assertEqual(attempt()[0], 0, line)
        self.fail_each(line, attempt)

    def test_readers(self):
        # Some seeds are a harness's own format, and some are replies that report an error.
        files = [seed.split(b"\n", 1) for seed in seeds.records()
                 if not seed.startswith((b"parts", b"streamed")) and b'"error"' not in seed]
        files += [(b"a.xlsx", xlsx(seeds.ROWS)), (b"a.docx", docx(paragraph("tea"))),
                  (b"a.pdf", pdf(TEXTS)), (b"a.warc", b"".join(seeds.warc()[:-2]))]
        for address, content in files:
            name, *options = re.split("[?&]", address.decode())
            self.command(" --".join([f"extract {self.write(name, content)} --threads=1", *options]))

    def test_folders_and_pages(self):
        self.write("site/a.html", seeds.ARTICLE)
        self.write("site/more/b.txt", LINES)
        for text in ("main", "paragraphs"):
            self.command(f"extract site --text={text} --format=json --threads=1")

    def test_writers(self):
        self.write("a.csv", table([("id", "text"), *enumerate(TEXTS)]))
        for form in ("text", "json", "csv", "html"):
            self.command(f"cluster a.csv --algorithm=stc --format={form} --threads=1")
        self.command("cluster a.txt --algorithm=agglomerative --dendrogram=out --threads=1",
                     makes="out")
        self.command("export a.txt --output=out --threads=1", makes="out*")
        self.command("parameters --format=json")

    def test_steering_and_languages(self):
        self.write("stop", "panel\n")
        self.write("set.json", '{"depth": 2, "ban": ["* bread"]}')
        self.command("cluster - --stop-words=stop --parameters=set.json --ban-regex=^oil --query=a "
                     "--synonyms=roof,mounts --field-weights=text=2 --threads=1", LINES + SCRIPTS)
        self.command("cluster --batch --threads=1", json_lines([{"documents": TEXTS}] * 2))

    def test_models(self):
        self.command("cluster a.txt --depth=2 --save-model=out --threads=1", makes="out")
        self.klynge("cluster", "a.txt", "--save-model=m")
        self.command("assign m a.txt --threads=1")

    def test_evaluating(self):
        self.write("a.jsonl", json_lines(JUDGED))
        self.command("evaluate a.jsonl --algorithm=stc --sweep=depth=1,2 --plot=out --format=json "
                     "--threads=1", makes="out")

    def test_searching(self):
        self.write("a.html", seeds.ARTICLE)
        self.command("index out a.txt a.html --threads=1", makes="out")
        self.klynge("index", "i", "a.txt")
        self.command("search i solar --format=json --threads=1")
        self.command("search i --batch --threads=1", '"solar panel" OR bread\n')
        self.command("terms i --format=csv")

    def test_the_server(self):
        def attempt():
            link = self.connect()
            link.request("POST", path.decode(), body)
            try:
                reply = reply_of(link.getresponse())
            except ConnectionError:
                return None
            finally:
                link.close()
            if reply.status >= 500 and b"out of memory" in reply.body:
                return None
            return reply.status, json.loads(reply.body)

        self.klynge("index", "i", "a.txt")
        self.klynge("cluster", "a.txt", "--save-model=m")
        self.serve("--index=i", "--model=m", "--workers=1")
        for seed in seeds.server():
            path, body = seed.replace(b"timings&", b"").split(b"\n", 1)
            self.assertEqual(attempt()[0], 200, path)
            self.fail_each(path, attempt)
