"""Each feature through the library, Python, the server and the command."""

import importlib
import json
import socket
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from bench.data import NEWS, RESULTS, SOME_NEWS, Data, Json
from bench.programs import Command, Failed, Klynge, run
from bench.server import HOST, serving
from bench.table import duration, row, table, verdict

ALGORITHMS = ("auto", "stc", "lingo", "shoc", "kmeans", "bisecting", "agglomerative")
RUNS = {RESULTS: 20, SOME_NEWS: 10, NEWS: 2}
ROUNDS = 3
MOST_ADDED = 0.25
QUERY = "new OR said OR year OR company OR world OR first OR Reuters OR Monday OR Tuesday"
NUMBERS = count()


@dataclass
class Feature:
    name: str
    verb: str  # of the command, the server and bench-library
    request: Json
    stored: Callable[[], list[Path]]  # the model or the index, if there is one
    in_python: Callable[[], object]


def best_ms(work: Callable[[], object], runs: int) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return 1000 * (time.perf_counter() - start)

    return min(once() for _ in range(runs))


def served_ms(port: int, feature: Feature, runs: int) -> float:
    """On a bare socket, since http.client would add more than the server does."""
    request = feature.request
    body = json.dumps({**request, "documents": None} if feature.verb == "search" else request,
                      ensure_ascii=False).encode()
    message = (f"POST /api/{feature.verb} HTTP/1.1\r\nHost: {HOST}\r\n"
               f"Content-Length: {len(body)}\r\n\r\n").encode() + body
    with socket.create_connection((HOST, port)) as connection, connection.makefile("rb") as reply:
        def exchange() -> None:
            connection.sendall(message)
            head = b"".join(iter(reply.readline, b"\r\n")).lower()
            answer = reply.read(int(head.partition(b"content-length:")[2].split()[0]))
            if b" 200 " not in head[:13]:
                raise Failed(answer.decode())

        return best_ms(exchange, runs)


def command_for(klynge: Klynge, feature: Feature, request: Path) -> Command:
    start: Command = [klynge.path, feature.verb, *feature.stored()]
    if feature.verb == "search":
        return [*start, QUERY, "--format=json", f"--top={feature.request['parameters']['top']}"]
    return [*start, request] + ["--format=json"] * (feature.verb != "index")


def features(package: Any, data: Data, job: str, model: Path, index: Path) -> Iterator[Feature]:
    request = data.requests(job)[0]
    documents, query = request["documents"], request.get("query")
    for name in ALGORITHMS:
        yield Feature(name, "cluster", {**request, "algorithm": name}, list,
                      lambda: package.cluster(documents, algorithm=name, query=query))
    loaded = package.Model.load(model)
    yield Feature("assign", "assign", request, lambda: [model], lambda: loaded.assign(documents))

    def new_folder() -> list[Path]:
        return [data.scratch / f"index-{next(NUMBERS)}"]

    def write_index() -> None:
        with package.IndexWriter(*new_folder()) as writer:
            writer.add(documents)

    yield Feature("index", "index", {"documents": documents}, new_folder, write_index)
    opened, top = package.Index(index), len(documents)
    yield Feature("search", "search", {"query": QUERY, "parameters": {"top": top}, "documents": []},
                  lambda: [index], lambda: opened.search(QUERY, top=top))


def measure(klynge: Klynge, data: Data, port: int, feature: Feature, runs: int) -> dict[str, float]:
    """The interfaces take turns, so that a slow spell of the machine does not fall on one."""
    request = data.write("request", [feature.request])

    def library(runs: int) -> str:
        program = Path(klynge.path).parent / "bench/bench-library"
        return run([program, str(runs), request, feature.verb, *feature.stored()]).stdout

    def once() -> dict[str, float]:
        reading, warm = map(float, library(runs).split())
        times = {"reading": reading, "library": warm, "python": best_ms(feature.in_python, runs),
                 "process": best_ms(lambda: library(1), runs // 2),
                 "command": best_ms(lambda: run(command_for(klynge, feature, request)), runs // 2)}
        if feature.verb != "index":
            times["server"] = served_ms(port, feature, runs)
        return times

    rounds = [once() for _ in range(ROUNDS)]
    return {name: min(times[name] for times in rounds) for name in rounds[0]}


def cells_of(ms: dict[str, float], judged: bool) -> list[str]:
    def added(time: float, base: float) -> str:
        share = time / base - 1
        return verdict(f"{share:+.0%}", not judged or share <= MOST_ADDED)

    served = added(ms["server"] - ms["reading"], ms["library"]) if "server" in ms else ""
    return [duration(ms["library"]), added(ms["python"], ms["library"]), duration(ms["reading"]),
            served, duration(ms["process"]), added(ms["command"], ms["process"])]


def interfaces(klynge: Klynge, data: Data) -> None:
    """What each interface adds to the library's time; the target is 25% at 1,000 documents."""
    sys.path.insert(0, str(Path(klynge.path).parent / "python"))
    package = importlib.import_module("klynge")
    model, index, news = data.scratch / "model", data.scratch / "index", data.text_file(NEWS)
    run([klynge.path, "cluster", news, "--save-model", model])
    run([klynge.path, "index", index, news])
    with (serving(klynge, data, f"--model={model}", f"--index={index}") as server,
          table("job", "feature", "library", "Python", "reading JSON", "server",
                "a C process", "command")):
        for job, runs in RUNS.items():
            for feature in features(package, data, job, model, index):
                with row(job, feature.name) as cells:
                    cells += cells_of(measure(klynge, data, server.port, feature, runs),
                                      job == SOME_NEWS)
