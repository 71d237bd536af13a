"""Running klynge and its peers, and taking their time and memory."""

import json
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from bench.data import Json

Command = list[str | Path]


class Failed(Exception):
    """A program ended with an error, which is the message."""


def run(command: Command) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise Failed(done.stderr.partition("\n")[0] or f"exit status {done.returncode}")
    return done


def wall_ms(command: Command, runs: int = 3) -> float:
    """The best time of the whole process: other work on the machine only ever adds to it."""

    def once() -> float:
        start = time.perf_counter()
        run(command)
        return 1000 * (time.perf_counter() - start)

    return min(once() for _ in range(runs))


def peak_mb(command: Command) -> float:
    # GNU time starts the child, because one forked from here would inherit this process's peak.
    return int(run(["time", "--format=%M", *command]).stderr.split()[-1]) / 1024


@dataclass
class Klynge:
    path: str

    def cluster(self, source: Path, algorithm: str, *options: str) -> Command:
        return [self.path, "cluster", source, "--format=json", "--algorithm", algorithm, *options]

    def inner_ms(self, source: Path, algorithm: str, *options: str) -> list[float]:
        """The time of each answer from raw strings to clusters, without reading and writing."""
        output = run(self.cluster(source, algorithm, "--timings", *options)).stdout
        return [json.loads(line)["ms"] for line in output.split("\n") if line]

    def evaluate(self, source: Path, *options: str) -> Json:
        """The scores of the one algorithm or saved answer that the options name."""
        output = run([self.path, "evaluate", source, "--topics=topics", "--format=json", *options])
        row: Json = json.loads(output.stdout)[0]
        return row
