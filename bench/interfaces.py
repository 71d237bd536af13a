"""Each feature through the library, Python, the server and the command."""

import ctypes
import importlib
import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from statistics import median
from typing import Any

from bench.data import Data, Json, read_lines, without_truth
from bench.programs import Command, Failed, Klynge, run
from bench.server import HOST, serving
from bench.table import duration, row, table, verdict

ALGORITHMS = ("auto", "stc", "lingo", "shoc", "kmeans", "bisecting", "agglomerative")
JUDGED_SIZE, MOST_ADDED = 1000, 0.25
# The collection, how many of its documents, and the rounds.
JOBS = [("agnews", 1000, 15), ("tweets", 1000, 15), ("newsgroups", 1000, 5), ("chinese", 1000, 9),
        ("agnews", 100, 25), ("agnews", 7600, 3)]
TURN_MS = 15  # a short job takes some ten runs to warm the processor
NUMBERS = count()

Times = dict[str, float]


@dataclass
class Feature:
    name: str
    verb: str  # of the command, the server and bench-library
    request: Json
    stored: Callable[[], list[Path]]  # the model or the index, if there is one
    in_python: Callable[[], object]


def ms_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def turn() -> Iterator[None]:
    """Two runs or more."""
    end = time.perf_counter() + TURN_MS / 1000
    yield None
    yield None
    while time.perf_counter() < end:
        yield None


def warm_ms(work: Callable[[], object]) -> float:
    return min(ms_of(work) for _ in turn())


@contextmanager
def on_one_core() -> Iterator[None]:
    """Programs inherit it. The cores of a virtual machine are seldom equally fast."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    ctypes.CDLL("libgomp.so.1").omp_set_num_threads(1)  # it may have counted the cores already
    yield
    os.sched_setaffinity(0, cores)


@contextmanager
def client(port: int, feature: Feature) -> Iterator[Callable[[], None]]:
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

        yield exchange


def command_for(klynge: Klynge, feature: Feature, request: Path) -> Command:
    start: Command = [klynge.path, feature.verb, *feature.stored()]
    if feature.verb == "search":
        top = feature.request["parameters"]["top"]
        return [*start, feature.request["query"], "--format=json", f"--top={top}"]
    return [*start, request] + ["--format=json"] * (feature.verb != "index")


def features(package: Any, documents: list[Json], model: Path, index: Path) -> Iterator[Feature]:
    request = {"documents": documents}
    for name in ALGORITHMS:
        yield Feature(name, "cluster", {**request, "algorithm": name}, list,
                      lambda: package.cluster(documents, algorithm=name))
    loaded = package.Model.load(model)
    yield Feature("assign", "assign", request, lambda: [model], lambda: loaded.assign(documents))

    def new_folder() -> list[Path]:
        return [Path(f"{index}-{next(NUMBERS)}")]

    def write_index() -> None:
        with package.IndexWriter(*new_folder()) as writer:
            writer.add(documents)

    yield Feature("index", "index", request, new_folder, write_index)
    opened, top = package.Index(index), len(documents)
    query = " OR ".join(cluster.label.split()[0] for cluster in loaded.assign(documents).clusters)
    yield Feature("search", "search", {"query": query, "parameters": {"top": top}, "documents": []},
                  lambda: [index], lambda: opened.search(query, top=top))


def measure(klynge: Klynge, data: Data, port: int, feature: Feature) -> Iterator[Times]:
    """In each round the interfaces take turns, so that a slow spell falls on all of them."""
    request = data.write("request", [feature.request])
    documents = feature.request["documents"]
    read_objects = importlib.import_module("klynge._arguments").read

    def program() -> Command:
        return [Path(klynge.path).parent / "bench/bench-library", request, feature.verb,
                *feature.stored()]

    def process_ms(command: Command) -> float:
        return ms_of(lambda: subprocess.run(command, input=b"1", capture_output=True, check=True))

    with (subprocess.Popen(program(), 0, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as library,
          client(port, feature) as exchange):
        assert library.stdin and library.stdout
        while True:
            runs = []
            for _ in turn():
                library.stdin.write(b"1")
                runs.append([float(ms) for ms in library.stdout.readline().split()])
            reading, warm = min(ms[0] for ms in runs), min(ms[1] for ms in runs)
            times = {"reading": reading, "library": warm}
            times["python"] = warm_ms(feature.in_python) - warm_ms(lambda: read_objects(documents))
            if feature.verb != "index":
                times["server"] = warm_ms(exchange) - reading
            yield {**times, "process": process_ms(program()),
                   "command": process_ms(command_for(klynge, feature, request))}


def cells_of(rounds: list[Times], judged: bool) -> list[str]:
    def usual(name: str) -> str:
        return duration(median(ms[name] for ms in rounds))

    def added(name: str, base: str) -> str:
        if name not in rounds[0]:
            return ""
        share = median(ms[name] / ms[base] for ms in rounds) - 1
        return verdict(f"{share:+.0%}", not judged or share <= MOST_ADDED)

    return [usual("library"), added("python", "library"), usual("reading"),
            added("server", "library"), usual("process"), added("command", "process")]


def print_job(klynge: Klynge, data: Data, name: str, size: int, rounds: int) -> None:
    documents = without_truth(read_lines(data.collections[name]))
    source = data.write("documents", documents)
    model, index = data.scratch / "model", data.scratch / f"{name}-{size}"
    run([klynge.path, "cluster", source, "--save-model", model])
    run([klynge.path, "index", index, source])
    with serving(klynge, data, f"--model={model}", f"--index={index}") as server:
        for feature in features(importlib.import_module("klynge"), documents[:size], model, index):
            with row(f"{size:,} of {name}", feature.name) as cells:
                times = list(islice(measure(klynge, data, server.port, feature), rounds))
                cells += cells_of(times, size == JUDGED_SIZE)


def interfaces(klynge: Klynge, data: Data) -> None:
    """What each interface adds to the library's time; the target is 25% at 1,000 documents."""
    sys.path.insert(0, str(Path(klynge.path).parent / "python"))
    with on_one_core(), table("job", "feature", "library", "Python", "reading JSON", "server",
                              "a C process", "command"):
        for job in JOBS:
            print_job(klynge, data, *job)
