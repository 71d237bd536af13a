"""The data sets, and copies of them for programs to read."""

import gzip
import json
import time
import zlib
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

Json = dict[str, Any]

RESULTS = "100 results"
SOME_NEWS = "1,000 news"
NEWS = "7,600 news"
POSTS = "18,846 posts"


def read_lines(path: Path) -> list[Json]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def without_truth(documents: Iterable[Json]) -> list[Json]:
    return [{key: d[key] for key in d if key not in ("id", "topics")} for d in documents]


def topic_count(documents: Iterable[Json]) -> int:
    return len({document["topics"][0] for document in documents})


class Data:
    def __init__(self, folder: Path, scratch: Path) -> None:
        self.folder = folder
        self.scratch = scratch
        self.peers: Json = json.loads((folder / "peers.json").read_text())
        self.results = {n: folder / f"results/{n}.jsonl.gz" for n in self.peers["results"]}
        self.collections = {
            n: folder / f"collections/{n}.jsonl.gz" for n in self.peers["collections"]
        }

    def write(self, name: str, rows: Iterable[Json]) -> Path:
        path = self.scratch / f"{name}.jsonl"
        with path.open("w", encoding="utf-8") as file:
            file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        return path

    def documents(self, job: str) -> list[Json]:
        """The documents of a job on a collection, with their true topics."""
        documents = read_lines(self.collections["newsgroups" if job == POSTS else "agnews"])
        return documents[:1000] if job == SOME_NEWS else documents

    def text_file(self, job: str) -> Path:
        """Those documents one a line, with nothing but their text."""
        return self.write("documents", without_truth(self.documents(job)))

    def requests(self, job: str) -> list[Json]:
        if job != RESULTS:
            return [{"documents": without_truth(self.documents(job))}]
        return [
            {"query": query["query"], "documents": without_truth(query["documents"])}
            for query in read_lines(self.results["ambient"])
        ]

    @cached_property
    def slowness(self) -> float:
        """This machine's time for a fixed job, over that of the machine that timed Carrot2."""
        text = gzip.decompress(self.collections["agnews"].read_bytes())

        def compress_ms() -> float:
            start = time.perf_counter()
            zlib.compress(text, level=6)
            return 1000 * (time.perf_counter() - start)

        return min(compress_ms() for _ in range(5)) / float(self.peers["yardstick_ms"])
