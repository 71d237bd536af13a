"""klynge serve, on loopback."""

import asyncio
import json
import random
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from statistics import median

from bench.data import RESULTS, Data, Json
from bench.programs import Failed, Klynge, run
from bench.speed import CARROT2_COLD_MS, warm_ms
from bench.table import at_least, duration, megabytes, row, table, times, verdict

HOST = "127.0.0.1"
WRK_SECONDS = 1
MOST_OVER_LIBRARY = 2.5
LEAST_RATE_OVER_CARROT2 = 5
LEAST_START_SPEED_UP = 10
MOST_IDLE_MB = 30
MIXED_REQUESTS, MIXED_ROUNDS, MIXED_CONNECTIONS = 100_000, 5, 64
MOST_GROWTH = 1.1


@dataclass
class Server:
    process: subprocess.Popen[bytes]
    port: int

    def post(self, path: str, body: bytes) -> tuple[int, bytes]:
        connection = HTTPConnection(HOST, self.port, timeout=60)
        connection.request("POST", path, body)
        response = connection.getresponse()
        answer = response.status, response.read()
        connection.close()
        return answer

    def resident_mb(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) / 1024

    def wrk(self, path: str, bodies: Path, connections: int) -> Json:
        output = run(["wrk", "-t1", f"-c{connections}", f"-d{WRK_SECONDS}s",
                      "-s", Path(__file__).with_suffix(".lua"),
                      f"http://{HOST}:{self.port}{path}", "--", bodies]).stdout
        figures: Json = json.loads(output.splitlines()[-1])
        if figures["failures"]:
            raise Failed(f"{figures['failures']} requests failed")
        return figures


@contextmanager
def serving(klynge: Klynge, data: Data, *options: str) -> Iterator[Server]:
    """At the defaults, with the request log going to a file."""
    log = data.scratch / "server.log"
    with log.open("wb") as file:
        process = subprocess.Popen([klynge.path, "serve", "--port=0", *options], stderr=file)
    try:
        while not (ports := re.findall(r":(\d+)/\n", log.read_text())):
            if process.poll() is not None:
                raise Failed(log.read_text().strip())
            time.sleep(0.0002)
        yield Server(process, int(ports[0]))
    finally:
        process.terminate()
        process.wait()


def for_carrot2(request: Json, algorithm: str = "STC") -> Json:
    return {"language": "English", "algorithm": algorithm, "documents": request["documents"],
            "parameters": {"queryHint": request["query"]}}


def first_answer(klynge: Klynge, data: Data, body: bytes) -> tuple[float, float]:
    """Milliseconds from the start of the process, and the memory that it then holds."""
    start = time.perf_counter()
    with serving(klynge, data) as running:
        status, answer = running.post("/service/cluster", body)
        ms = 1000 * (time.perf_counter() - start)
        if status != 200:
            raise Failed(answer.decode())
        return ms, running.resident_mb()


def server(klynge: Klynge, data: Data) -> None:
    """100 results by STC over HTTP, with wrk on the same cores."""
    requests = data.requests(RESULTS)
    theirs = [for_carrot2(request) for request in requests]
    endpoints = {"/service/cluster": data.write("theirs", theirs),
                 "/api/cluster?algorithm=stc": data.write("ours", requests)}
    library_ms = warm_ms(klynge, data, RESULTS, "stc")
    carrot2_rate = 1000 / (data.peers["ms"][RESULTS]["stc"] * data.slowness)
    with table("measure", "klynge", "against", "ratio", "target"):
        for path, bodies in endpoints.items():
            with row(f"`{path}`, median on one connection") as cells, serving(klynge, data) as up:
                ms = up.wrk(path, bodies, 1)["median_ms"]
                met = ms <= MOST_OVER_LIBRARY * library_ms
                cells += [duration(ms), f"{duration(library_ms)} (library)", times(ms / library_ms),
                          verdict(f"at most {MOST_OVER_LIBRARY}x", met)]
            with row(f"`{path}`, 16 connections") as cells, serving(klynge, data) as up:
                rate = up.wrk(path, bodies, 16)["rate"]
                cells += [f"{rate:,.0f}/s", f"{carrot2_rate:,.0f}/s (Carrot2's STC, one core)"]
                cells += at_least(rate / carrot2_rate, LEAST_RATE_OVER_CARROT2)
        starts = [first_answer(klynge, data, json.dumps(request).encode()) for request in theirs]
        with row("start to first answer") as cells:
            ms, cold_ms = median(ms for ms, _ in starts), CARROT2_COLD_MS * data.slowness
            cells += [duration(ms), f"{duration(cold_ms)} (cold Carrot2)"]
            cells += at_least(cold_ms / ms, LEAST_START_SPEED_UP)
        with row("idle memory after it") as cells:
            mb = max(mb for _, mb in starts)
            cells += [megabytes(mb), "", "", verdict(megabytes(MOST_IDLE_MB), mb <= MOST_IDLE_MB)]


@dataclass
class Case:
    message: bytes
    right: tuple[int, bytes]


def mixed_requests(data: Data) -> Iterator[tuple[str, str, int]]:
    """Path, body and the right status. Half are bad."""
    for number, request in enumerate(data.requests(RESULTS)):
        few = {**request, "documents": request["documents"][:20]}
        theirs = for_carrot2(few, ("Lingo", "STC", "Bisecting K-Means")[number % 3])
        banning = {"dictionaries": {"labelFilters": [{"glob": ["* free *"], "regexp": ["^[A-M]"]}]}}
        for path, body, status in (
            ("/service/cluster", for_carrot2(request), 200),
            ("/service/cluster?indent", theirs, 200),
            ("/service/cluster", {**theirs, "parameters": banning}, 200),
            ("/api/cluster", few, 200),
            ("/api/cluster?name=a.json&documents&language=de", few, 200),
            ("/service/cluster", {**theirs, "parameters": {"unknown": number}}, 400),
            ("/service/cluster", {**theirs, "documents": [*few["documents"], None]}, 400),
            ("/api/cluster?depth=0", few, 400),
            ("/api/absent", few, 404),
        ):
            yield path, json.dumps(body), status
        yield "/api/cluster", json.dumps(few)[: 50 * number], 400


def make_case(running: Server, path: str, text: str, status: int) -> Case:
    """The right answer is the one that the server gives when it has nothing else to do."""
    body = text.encode()
    right = running.post(path, body)
    if right[0] != status:
        raise Failed(f"{path} gave {right[0]}, not {status}")
    head = f"POST {path} HTTP/1.1\r\nHost: {HOST}\r\nContent-Length: {len(body)}\r\n\r\n"
    return Case(head.encode() + body, right)


async def count_wrong(port: int, cases: Iterator[Case]) -> int:
    reader, writer = await asyncio.open_connection(HOST, port)
    wrong = 0
    for case in cases:
        writer.write(case.message)
        head = await reader.readuntil(b"\r\n\r\n")
        body = await reader.readexactly(int(re.findall(rb"Content-Length: (\d+)", head)[0]))
        wrong += (int(head.split()[1]), body) != case.right
    writer.close()
    return wrong


async def send_all(port: int, cases: list[Case]) -> int:
    shared = iter(cases)
    return sum(await asyncio.gather(*(count_wrong(port, shared) for _ in range(MIXED_CONNECTIONS))))


def mixed(klynge: Klynge, data: Data) -> None:
    """Good and bad requests from 64 connections. Memory is held against that of the first row."""
    chance = random.Random(1)
    step = MIXED_REQUESTS // MIXED_ROUNDS
    with table("requests", "wrong answers", "memory", "target"), serving(klynge, data) as running:
        cases = [make_case(running, *request) for request in mixed_requests(data)]
        first_mb = 0.0
        for sent in range(step, MIXED_REQUESTS + 1, step):
            with row(f"{sent:,}") as cells:
                wrong = asyncio.run(send_all(running.port, chance.choices(cases, k=step)))
                mb = running.resident_mb()
                first_mb = first_mb or mb
                met = not wrong and mb <= MOST_GROWTH * first_mb
                cells += [str(wrong), megabytes(mb), verdict("none, flat", met)]
