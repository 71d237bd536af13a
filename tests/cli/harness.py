"""Runs the command in a scratch folder, and the documents that its tests share."""

import csv
import io
import json
import os
import random
import subprocess
import tempfile
import unittest
from pathlib import Path

KLYNGE = os.path.abspath(os.environ["KLYNGE"])

TEXTS = [
    "solar panel prices fall",
    "cleaning a solar panel",
    "solar panel roof mounts",
    "sourdough bread starter tips",
    "baking sourdough bread overnight",
    "sourdough bread crust too hard",
    "bicycle chain keeps slipping",
    "oiling a bicycle chain",
    "bicycle chain wear gauge",
]
GROUPS = [[0, 1, 2], [3, 4, 5], [6, 7, 8]]
LINES = "".join(text + "\n" for text in TEXTS)
ADDED_COLUMNS = ("topic", "subtopic", "strength", "other_topics")


def made_up_texts(count):
    """About eight topics, each with a phrase and words of its own, and with some copies."""
    chance = random.Random(count)
    words = [a + b + c for a in ("ka", "lo", "mu", "pi", "ro", "tu", "va", "zo")
             for b in ("ba", "do", "fu", "gi", "ko", "nu") for c in ("mba", "nko", "rzu", "lpo")]
    texts = []
    for _ in range(count):
        own = words[24 * chance.randrange(8):][:24]
        parts = [" ".join(own[:2]), *chance.sample(own[2:], 5), *chance.sample(words, 4)]
        chance.shuffle(parts)
        texts.append(chance.choice(texts) if texts and chance.random() < 0.05 else " ".join(parts))
    return texts


def groups(answer):
    return sorted(sorted(cluster["documents"]) for cluster in answer["clusters"])


def labels(answer):
    return {label.lower() for cluster in answer["clusters"] for label in cluster["labels"]}


def json_lines(values):
    return "".join(json.dumps(value) + "\n" for value in values)


def table(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


class CommandTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content))
        return name

    def klynge(self, *arguments, stdin="", status=0):
        """Standard output and error, which must both be UTF-8."""
        done = subprocess.run([KLYNGE, *arguments], input=as_bytes(stdin), cwd=self.folder,
                              capture_output=True, timeout=120)
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertNotIn(b"Sanitizer", done.stderr)
        return done.stdout.decode(), done.stderr.decode()

    def cluster(self, *arguments, stdin=""):
        return json.loads(self.klynge("cluster", "--format", "json", *arguments, stdin=stdin)[0])

    def rows(self, *arguments, stdin=""):
        out, _ = self.klynge("cluster", "--format", "csv", *arguments, stdin=stdin)
        return list(csv.DictReader(io.StringIO(out)))

    def records(self, *arguments, stdin=""):
        """What was read, as the CSV output returns it."""
        return [{name: value for name, value in row.items() if name not in ADDED_COLUMNS}
                for row in self.rows(*arguments, stdin=stdin)]

    def assert_refused(self, message, *arguments, stdin="", status=1):
        out, errors = self.klynge(*arguments, stdin=stdin, status=status)
        self.assertEqual(out, "")
        self.assertIn(message, errors)


class SearchTest(CommandTest):
    """With an index in the folder "index"."""

    def index(self, *arguments, stdin=""):
        return self.klynge("index", "index", *arguments, stdin=stdin)[1]

    def search(self, *arguments):
        return json.loads(self.klynge("search", "index", "--format=json", *arguments)[0])

    def ids(self, *arguments):
        return sorted(hit["id"] for hit in self.search("--no-cluster", *arguments)["hits"])

    def terms(self, *arguments):
        return json.loads(self.klynge("terms", "index", "--format=json", *arguments)[0])
