"""How well and how fast the main text of web pages is found."""

import ctypes
import json
import re
import tarfile
import time
from collections import Counter
from pathlib import Path
from statistics import mean

from bench.data import Data, Json
from bench.programs import Command, Klynge, run, wall_ms
from bench.table import row, table, verdict

MANUALS = {"python3.11-doc": Path("/usr/share/doc/python3.11/html"),
           "postgresql-doc-15": Path("/usr/share/doc/postgresql-doc-15/html")}
LEAST_MB_A_SECOND = 60

Judged = list[tuple[Json, str]]


def shingles(text: str) -> Counter[str]:
    words = re.findall(r"\w+", text)
    return Counter(" ".join(words[start:start + 4]) for start in range(max(len(words) - 3, 1)))


def shingle_f1(pages: Judged) -> float:
    """Of the mean precision and the mean recall, counted in runs of four words."""
    precisions, recalls = [], []
    for truth, text in pages:
        wanted, found = shingles(truth["text"]), shingles(text)
        shared = (wanted & found).total()
        recalls.append(shared / wanted.total())
        if text:
            precisions.append(shared / found.total())
    precision, recall = mean(precisions or [0]), mean(recalls)
    return 2 * precision * recall / (precision + recall or 1)


def passage_f1(pages: Judged) -> float:
    """Over the passages that should be found, and those that should not."""
    counts: Counter[tuple[str, bool]] = Counter()
    for truth, text in pages:
        line = " ".join(text.split())
        for kind in ("with", "without"):
            counts.update((kind, " ".join(passage.split()) in line) for passage in truth[kind])
    right = 2 * counts["with", True]
    return right / (right + counts["with", False] + counts["without", True])


SETS = {"articles": (shingle_f1, 0.92), "mixed": (passage_f1, 0.85)}


def extract(klynge: Klynge, files: list[Path], *options: str) -> Command:
    return [klynge.path, "extract", "--format=json", *options, *files]


def bare_sax_ms(files: list[Path]) -> float:
    """libxml2 parses pages that are in memory already, with no callbacks."""
    xml = ctypes.CDLL("libxml2.so.2")
    xml.htmlNewParserCtxt.restype = ctypes.POINTER(ctypes.c_void_p)
    recover, no_errors, ignore_charset, callback_count = 1, 1 << 5, 1 << 21, 32
    pages = [file.read_bytes() for file in files]
    start = time.perf_counter()
    for page in pages:
        parser = xml.htmlNewParserCtxt()
        ctypes.memset(parser[0], 0, callback_count * ctypes.sizeof(ctypes.c_void_p))
        xml.htmlCtxtReadMemory(parser, page, len(page), None, b"UTF-8",
                               recover | no_errors | ignore_charset)
        xml.htmlFreeParserCtxt(parser)
    return 1000 * (time.perf_counter() - start)


def print_quality(klynge: Klynge, data: Data) -> None:
    with table("pages", "main text", "target", "paragraphs", "full text"):
        for name, (f1, target) in SETS.items():
            lines = (data.scratch / name / "truth.jsonl").read_text().splitlines()
            truths = [json.loads(line) for line in lines]
            files = [data.scratch / name / "pages" / truth["file"] for truth in truths]
            with row(f"{len(files)} {name}") as cells:
                for choice in ("main", "paragraphs", "full"):
                    output = run(extract(klynge, files, "--text", choice)).stdout
                    texts = [json.loads(line)["text"] for line in output.split("\n") if line]
                    score = f1(list(zip(truths, texts, strict=True)))
                    cells.append(f"{score:.3f}")
                    if choice == "main":
                        cells.append(verdict(str(target), score >= target))


def print_speed(klynge: Klynge, folders: dict[str, Path]) -> None:
    with table("pages", "MB", "one thread", "target", "bare SAX", "two threads"):
        for name, folder in folders.items():
            files = sorted(folder.rglob("*.html"))
            mb = sum(file.stat().st_size for file in files) / 1e6
            with row(name, f"{mb:.0f}") as cells:
                one, two = (1000 * mb / wall_ms(extract(klynge, files, f"--threads={n}"), 2)
                            for n in (1, 2))
                bare = 1000 * mb / min(bare_sax_ms(files) for _ in range(2))
                met = one >= min(LEAST_MB_A_SECOND, bare / 2)
                cells += [f"{one:.0f}", verdict(f"{LEAST_MB_A_SECOND} or half of SAX", met),
                          f"{bare:.0f}", f"{two:.0f}"]


def extraction(klynge: Klynge, data: Data) -> None:
    """F1 of the text that is read from pages; MB of HTML a second, for the whole process."""
    for name in SETS:
        with tarfile.open(data.folder / f"web/{name}.tar.xz") as archive:
            archive.extractall(data.scratch / name)
    print_quality(klynge, data)
    folders = {name: data.scratch / name for name in SETS} | MANUALS
    print_speed(klynge, {name: folder for name, folder in folders.items() if folder.is_dir()})
