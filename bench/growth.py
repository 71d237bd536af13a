"""How time and memory grow with ten times the input. Linear growth is 10x."""

from pathlib import Path

from bench.data import POSTS, Data, Json, without_truth
from bench.programs import Klynge, peak_mb
from bench.table import duration, megabytes, row, table, times

# Agglomerative clustering is exact, and so compares all pairs.
LINEAR_ALGORITHMS = ("auto", "stc", "lingo", "shoc", "kmeans", "bisecting")


def print_growth(klynge: Klynge, small: Path, large: Path) -> None:
    with table("algorithm", "time", "at 10x", "growth", "memory", "at 10x", "growth"):
        for algorithm in LINEAR_ALGORITHMS:
            with row(algorithm) as cells:
                ms = [
                    min(klynge.inner_ms(source, algorithm, "--threads=1")[0] for _ in range(2))
                    for source in (small, large)
                ]
                mb = [peak_mb(klynge.cluster(source, algorithm)) for source in (small, large)]
                cells += [*map(duration, ms), times(ms[1] / ms[0])]
                cells += [*map(megabytes, mb), times(mb[1] / mb[0])]


def growth(klynge: Klynge, data: Data) -> None:
    """A tenth of the posts against all of them: one thread's time, and peak memory."""
    posts = without_truth(data.documents(POSTS))
    print_growth(klynge, data.write("small", posts[::10]), data.write("large", posts))


def with_repeats(size: int) -> list[Json]:
    subjects = ("solar panel", "sourdough bread", "bicycle chain")
    texts = [f"{subject} {word}" for subject in subjects for word in ("prices", "care", "faults")]
    texts += ["drum beat " * (size // 10), "x" * (size // 20)]
    return [{"text": text} for text in texts]


def repeats(klynge: Klynge, data: Data) -> None:
    """2 MB against 20 MB of one phrase repeated, beside a word a twentieth as long."""
    small = data.write("small", with_repeats(2_000_000))
    print_growth(klynge, small, data.write("large", with_repeats(20_000_000)))
