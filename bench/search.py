"""The index against SQLite FTS5 and Xapian, and at the size of the thesis's collection."""

import html
import json
import random
import shutil
import sys
import time
from pathlib import Path
from statistics import median

from bench.data import POSTS, Data, Json
from bench.programs import Command, Klynge, peak_mb, run, wall_ms
from bench.search_peer import PASSES
from bench.table import at_least, duration, megabytes, row, table, verdict

MANUALS = [Path("/usr/share/doc", name, "html")
           for name in ("python3.11", "postgresql-doc-15", "linux-doc-6.1")]
QUERIES_OF_A_KIND = 9
MANY_PAGES = 600_000
MOST_MB = 1000

RANKED = ("--no-cluster", "--snippet-length=0")
WITH_SNIPPETS = ("--no-cluster",)
CLUSTERED = ("--algorithm=stc",)

Queries = dict[str, Path]


def manual_pages(klynge: Klynge) -> list[Json]:
    files = sorted(file for folder in MANUALS for file in folder.rglob("*.html"))
    if not files:
        raise OSError("the manuals that bench/README.md names are not installed")
    lines = run([klynge.path, "extract", "--format=json", *files]).stdout.split("\n")[:-1]
    return [{"id": page["url"], "title": page["title"], "text": page["text"]}
            for page in map(json.loads, lines)]


def choose_queries(klynge: Klynge, index: Path, documents: list[Json], data: Data) -> Queries:
    """Seeded, from the words in over a tenth, and in over a hundredth, of the documents."""

    def words_above(share: float) -> set[str]:
        listed = run([klynge.path, "terms", index, "--stop-list", f"--share={share}"]).stdout
        return {word for word in listed.split() if word.isascii() and word.isalpha()}

    chance = random.Random(0)
    frequent = words_above(0.1)
    common, usual = sorted(frequent), sorted(words_above(0.01) - frequent)

    def phrase() -> str:
        while True:
            words = chance.choice(documents)["text"].split() + ["", ""]
            start = chance.randrange(len(words) - 1)
            if frequent.issuperset(words[start:start + 2]):
                return '"' + " ".join(words[start:start + 2]) + '"'

    makers = {
        "a common word": lambda: chance.choice(common),
        "a rarer word": lambda: chance.choice(usual),
        "two words": lambda: " ".join(chance.sample(common, 2)),
        "three with OR": lambda: " OR ".join(chance.sample(usual, 3)),
        "a phrase": phrase,
    }
    files = {kind: data.scratch / f"{kind}.txt" for kind in makers}
    for kind, make in makers.items():
        files[kind].write_text("".join(make() + "\n" for _ in range(QUERIES_OF_A_KIND)))
    return files


def search_ms(klynge: Klynge, index: Path, queries: Path, options: tuple[str, ...]) -> float:
    """The median over the queries, each at its best."""
    repeated = queries.with_suffix(".repeated")
    repeated.write_text("".join(line * PASSES for line in queries.read_text().splitlines(True)))
    command: Command = [klynge.path, "search", index, "--batch", repeated, "--timings"]
    lines = run([*command, "--threads=1", *options]).stdout.split("\n")[:-1]
    ms = [float(json.loads(line)["ms"]) for line in lines]
    return median(min(ms[start:start + PASSES]) for start in range(0, len(ms), PASSES))


def peer_ms(peer: str, job: str, folder: Path, source: Path) -> float:
    output = run([sys.executable, "-m", "bench.search_peer", peer, job, folder / peer, source])
    return median(map(float, output.stdout.split()))


def size_of(path: Path) -> str:
    files = list(path.iterdir()) if path.is_dir() else [path]
    return megabytes(sum(file.stat().st_size for file in files) / 1e6)


def build_ms(klynge: Klynge, index: Path, source: Path) -> float:
    shutil.rmtree(index, ignore_errors=True)
    return wall_ms([klynge.path, "index", index, source, "--threads=1"], runs=1)


def print_builds(klynge: Klynge, folder: Path, source: Path) -> None:
    ours = min(build_ms(klynge, folder / "klynge", source) for _ in range(3))
    with table("build", "time", "size", "klynge is faster by", "target"):
        with row("klynge") as cells:
            cells += [duration(ours), size_of(folder / "klynge"), "", ""]
        for peer, target in (("fts5", 2), ("xapian", 20)):
            with row(peer) as cells:
                theirs = peer_ms(peer, "build", folder, source)
                cells += [duration(theirs), size_of(folder / peer)]
                cells += at_least(theirs / ours, target)


def print_queries(klynge: Klynge, folder: Path, queries: Queries) -> None:
    index = folder / "klynge"
    with table("top 500", "klynge", "Xapian", "ratio", "target", "FTS5", "ratio", "target"):
        for kind, file in queries.items():
            with row(kind) as cells:
                ours = search_ms(klynge, index, file, RANKED)
                cells.append(duration(ours))
                for peer, target in (("xapian", 3), ("fts5", 10)):
                    theirs = peer_ms(peer, "query", folder, file)
                    cells += [duration(theirs), *at_least(theirs / ours, target)]
    with table("with snippets", "FTS5", "klynge", "ratio", "target", "and STC", "ratio", "target"):
        for kind, file in queries.items():
            with row(kind) as cells:
                theirs = peer_ms("fts5", "snippets", folder, file)
                cells.append(duration(theirs))
                for options, target in ((WITH_SNIPPETS, 3), (CLUSTERED, 1)):
                    ours = search_ms(klynge, index, file, options)
                    cells += [duration(ours), *at_least(theirs / ours, target)]


def search(klynge: Klynge, data: Data) -> None:
    """On one thread: building an index from the same text, and the median time of a query."""
    posts = [{key: post.get(key, "") for key in ("id", "title", "text")}
             for post in data.documents(POSTS)]
    for name, documents in (("manual pages", manual_pages(klynge)), ("posts", posts)):
        source = data.write("documents", documents)
        folder = data.scratch / name
        folder.mkdir()
        print(f"{len(documents):,} {name}, {size_of(source)} as JSON Lines:\n")
        print_builds(klynge, folder, source)
        print_queries(klynge, folder, choose_queries(klynge, folder / "klynge", documents, data))


def write_crawl(path: Path, pages: list[Json]) -> None:
    """The real pages' text, and then pages of their paragraphs. Each of those also has some made-up
    names, so that the vocabulary keeps growing as the web's does."""
    chance = random.Random(0)
    paragraphs = [html.escape(paragraph) for page in pages
                  for paragraph in page["text"].split("\n\n") if 80 < len(paragraph) < 2000]
    with path.open("wb") as crawl:
        for number in range(MANY_PAGES):
            page = pages[number % len(pages)]
            if number < len(pages):
                body = html.escape(page["text"]).split("\n\n")
            else:
                start = chance.randrange(len(paragraphs))
                names = " ".join(f"n{int(10 ** chance.uniform(2, 7)):x}" for _ in range(20))
                body = [*paragraphs[start:start + 10], names, *chance.choices(paragraphs, k=10)]
            reply = ("HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n\r\n"
                     f"<title>{html.escape(page['title'])}</title><p>{'<p>'.join(body)}").encode()
            crawl.write(f"WARC/1.1\r\nWARC-Type: response\r\nContent-Length: {len(reply)}\r\n"
                        f"WARC-Target-URI: http://example.org/{number}\r\n\r\n".encode())
            crawl.write(reply + b"\r\n\r\n")


def crawl(klynge: Klynge, data: Data) -> None:
    """600,000 pages from one WARC file: the whole process's time and memory, and queries."""
    pages = manual_pages(klynge)
    source, index = data.scratch / "crawl.warc", data.scratch / "crawl"
    write_crawl(source, pages)
    with table("step", "time", "peak memory", "target", "index"):
        for step, argument in ((f"index {size_of(source)}", f"{source}"), ("merge", "--merge")):
            with row(step) as cells:
                start = time.perf_counter()
                mb = peak_mb([klynge.path, "index", index, argument])
                cells += [duration(1000 * (time.perf_counter() - start)), megabytes(mb)]
                cells += [verdict(megabytes(MOST_MB), mb <= MOST_MB), size_of(index)]
    with table("query", "top 500", "with snippets", "and STC"):
        for kind, file in choose_queries(klynge, index, pages, data).items():
            with row(kind) as cells:
                cells += [duration(search_ms(klynge, index, file, options))
                          for options in (RANKED, WITH_SNIPPETS, CLUSTERED)]
