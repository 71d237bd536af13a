"""What the tests of the Python package share, beyond the command's harness."""

import json
import random
from pathlib import Path

MERCURY_FILE = Path(__file__).resolve().parents[2] / "examples/mercury.json"
MERCURY = json.loads(MERCURY_FILE.read_text())["documents"]


def groups(result):
    return sorted(sorted(cluster.documents) for cluster in result.clusters)


def shape(clusters):
    """Of a result's clusters, or of those in the command's JSON."""
    return [(c["labels"], c["documents"], shape(c["clusters"])) if isinstance(c, dict)
            else (c.labels, c.documents, shape(c.clusters)) for c in clusters]


def many_texts(count):
    chance = random.Random(1)
    words = ["".join(chance.choices("bdfgklmnprstaeiou", k=7)) for _ in range(2000)]
    return [" ".join(chance.choices(words[i % 20 * 100:][:100], k=20)) for i in range(count)]
