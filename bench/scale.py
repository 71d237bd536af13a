"""A million planted documents, on one machine and on ranks."""

import json
import re
import sys
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from bench import peer, planted
from bench.data import POSTS, Data
from bench.programs import Command, Klynge, run
from bench.table import at_least, duration, megabytes, row, table, times, verdict

MILLION = 1_000_000
SPEED_TARGETS = {"stc": 4, "kmeans": 4, "lingo": 1, "auto": 1}
TEAM_ALGORITHMS = ("stc", "kmeans", "auto")
RANK_REPORT = re.compile(r"rank \d+: (\S+) s of work, (\S+) MB of memory, (\S+) MB sent in (\d+)")


def planted_file(data: Data, count: int, words: int = 50) -> Path:
    path = data.scratch / f"planted-{count}-{words}.jsonl"
    if not path.exists():
        with path.open("w") as file:
            file.writelines(islice(planted.lines(words), count))
    return path


@dataclass
class Cost:
    ms: float
    mb: float
    output: str


def cost(command: Command, runs: int = 2) -> Cost:
    """Of the whole process, in its quickest run."""

    def once() -> Cost:
        done = run(["time", "--format=%e %M", *command])
        seconds, kilobytes = done.stderr.split()[-2:]
        return Cost(1000 * float(seconds), int(kilobytes) / 1024, done.stdout)

    return min((once() for _ in range(runs)), key=lambda one: one.ms)


def nmi(source: Path, parts: list[int]) -> float:
    from sklearn.metrics import normalized_mutual_info_score

    with source.open() as lines:
        truth = [json.loads(line)["topic"] for line in lines]
    return float(normalized_mutual_info_score(truth, parts))


def strongest_clusters(output: str) -> list[int]:
    """For each document; those in no cluster count as one more."""
    answer = json.loads(output)
    best = {document: (0.0, -1) for document in answer["unassigned"]}
    for number, cluster in enumerate(answer["clusters"]):
        for document, strength in zip(cluster["documents"], cluster["strengths"]):
            best[document] = max(best.get(document, (0.0, -1)), (strength, number))
    return [best[document][1] for document in range(len(best))]


def million(klynge: Klynge, data: Data) -> None:
    """The whole process on all cores, against tf-idf and MiniBatchKMeans with 200 clusters."""
    source = planted_file(data, MILLION)
    theirs = cost([sys.executable, peer.__file__, "minibatch", source, str(planted.TOPICS)], 1)
    with table("algorithm", "time", "speed-up", "target", "memory", "at most", "NMI"):
        with row("scikit-learn", duration(theirs.ms), "", "", megabytes(theirs.mb), "") as cells:
            cells += [f"{nmi(source, json.loads(theirs.output)):.3f}"]
        for algorithm, target in SPEED_TARGETS.items():
            with row(algorithm) as cells:
                given = [f"--clusters={planted.TOPICS}"] * (algorithm != "auto")
                ours = cost(klynge.cluster(source, algorithm, *given))
                cells += [duration(ours.ms), *at_least(theirs.ms / ours.ms, target)]
                cells += [megabytes(ours.mb), verdict("2,000 MB", ours.mb <= 2000)]
                cells += [f"{nmi(source, strongest_clusters(ours.output)):.3f}"]


def tenfold(klynge: Klynge, data: Data) -> None:
    """100,000 planted documents against a million at the defaults; then fewer, and longer ones."""
    sources = planted_file(data, MILLION // 10), planted_file(data, MILLION)
    with table("algorithm", "time", "at 10x", "growth", "memory", "at 10x", "growth"):
        for algorithm in SPEED_TARGETS:
            with row(algorithm) as cells:
                small, large = (cost(klynge.cluster(source, algorithm)) for source in sources)
                cells += [duration(small.ms), duration(large.ms), times(large.ms / small.ms)]
                cells += [megabytes(small.mb), megabytes(large.mb), times(large.mb / small.mb)]
    with table("documents", "words", "algorithm", "time", "memory", "NMI"):
        for count, words, algorithm in (20_000, 50, "auto"), (15_000, 670, "stc"):
            with row(f"{count:,}", str(words), algorithm) as cells:
                source = planted_file(data, count, words)
                ours = cost(klynge.cluster(source, algorithm))
                cells += [duration(ours.ms), megabytes(ours.mb)]
                cells += [f"{nmi(source, strongest_clusters(ours.output)):.3f}"]


def on_ranks(klynge: Klynge, count: int, source: Path, algorithm: str, *options: str) -> Command:
    team = Klynge(klynge.path + "-mpi")
    return ["mpiexec", "-n", str(count), *team.cluster(source, algorithm, "--threads=1", *options)]


def ranks(klynge: Klynge, data: Data) -> None:
    """Two ranks against one, with one thread each: the whole job."""
    sources = {"1,000,000 planted": planted_file(data, MILLION), POSTS: data.text_file(POSTS)}
    with table("job", "algorithm", "one rank", "two ranks", "speed-up", "target", "answers"):
        for job, source in sources.items():
            for algorithm in TEAM_ALGORITHMS:
                with row(job, algorithm) as cells:
                    one, two = (cost(on_ranks(klynge, n, source, algorithm)) for n in (1, 2))
                    cells += [duration(one.ms), duration(two.ms)]
                    cells += [times(one.ms / two.ms), ""] if job == POSTS else at_least(
                        one.ms / two.ms, 1.7)
                    cells += ["equal" if one.output == two.output else "**differ**"]


def shares(klynge: Klynge, data: Data) -> None:
    """Processor time outside MPI, peak memory and bytes sent: the most of any one rank."""
    source = planted_file(data, MILLION)
    with table("algorithm", "ranks", "work", "memory", "sent", "steps"):
        for algorithm in TEAM_ALGORITHMS:
            for count in 1, 2, 4, 8, 16:
                with row(algorithm, str(count)) as cells:
                    report = run(on_ranks(klynge, count, source, algorithm, "--timings")).stderr
                    seconds, memory, sent, steps = (
                        max(map(float, column)) for column in zip(*RANK_REPORT.findall(report))
                    )
                    cells += [duration(1000 * seconds), megabytes(memory), megabytes(sent)]
                    cells += [f"{steps:,.0f}"]
