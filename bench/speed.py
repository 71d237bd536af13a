"""Time and memory against the peers and the targets."""

import sys
from statistics import median

from bench import peer
from bench.data import NEWS, POSTS, RESULTS, SOME_NEWS, Data, topic_count
from bench.programs import Klynge, peak_mb, wall_ms
from bench.table import at_least, duration, megabytes, row, table, times, verdict

PASSES = {RESULTS: 9, SOME_NEWS: 5, NEWS: 3, POSTS: 2}

# job, our algorithm, Carrot2's, the least speed-up
WARM_TARGETS = [
    (RESULTS, "auto", "stc", 4),
    (RESULTS, "stc", "stc", 10),
    (RESULTS, "lingo", "lingo", 25),
    (RESULTS, "bisecting", "kmeans", 100),
    (SOME_NEWS, "auto", "stc", 2),
    (SOME_NEWS, "stc", "stc", 10),
    (SOME_NEWS, "lingo", "lingo", 30),
    (NEWS, "auto", "stc", 2),
    (NEWS, "stc", "stc", 15),
    (NEWS, "lingo", "lingo", 200),
    (POSTS, "stc", "stc", 20),
]
# job, our algorithm, the method in peer.py, its name, the least speed-up
SKLEARN_TARGETS = [
    (POSTS, "auto", "lsa", "tf-idf, LSA, k-means", 3),
    (POSTS, "kmeans", "kmeans", "tf-idf, k-means", 8),
    (NEWS, "agglomerative", "linkage", "tf-idf, fastcluster", 5),
]
CARROT2_COLD_MS = 440
CARROT2_STC_MB = 2400
LEAST_COLD_SPEED_UP = 40
LEAST_THREAD_SPEED_UP = 1.6
MOST_SHOC_OVER_LINGO = 1.5
MOST_STC_MB = 300


def warm_ms(
    klynge: Klynge, data: Data, job: str, algorithm: str, threads: int = 1, passes: int = 0
) -> float:
    """As Carrot2 was timed: the best of several passes for each request, then their median."""
    requests = data.requests(job)
    source = data.write("requests", requests * (passes or PASSES[job]))
    all_ms = klynge.inner_ms(source, algorithm, "--batch", f"--threads={threads}")
    return median(min(all_ms[first :: len(requests)]) for first in range(len(requests)))


def warm(klynge: Klynge, data: Data) -> None:
    """In-process time on one thread, against Carrot2 on a warm JVM."""
    with table("job", "algorithm", "klynge", "Carrot2", "speed-up", "target"):
        for job, algorithm, rival, target in WARM_TARGETS:
            with row(job, algorithm) as cells:
                theirs = data.peers["ms"][job][rival] * data.slowness
                ours = warm_ms(klynge, data, job, algorithm)
                cells += [duration(ours), f"{duration(theirs)} ({rival})"]
                cells += at_least(theirs / ours, target)
    print(f"Carrot2's times are scaled by {data.slowness:.2f} to this machine.\n")


def shoc(klynge: Klynge, data: Data) -> None:
    """SHOC's in-process time against Lingo's, on one thread."""
    with table("job", "shoc", "lingo", "ratio", "at most"):
        for job in (RESULTS, NEWS):
            with row(job) as cells:
                ms, lingo_ms = (warm_ms(klynge, data, job, name) for name in ("shoc", "lingo"))
                ratio = ms / lingo_ms
                cells += [duration(ms), duration(lingo_ms), times(ratio)]
                cells += [verdict(times(MOST_SHOC_OVER_LINGO), ratio <= MOST_SHOC_OVER_LINGO)]


def cold(klynge: Klynge, data: Data) -> None:
    """The whole process on 100 results, against Carrot2 on a cold JVM."""
    theirs = CARROT2_COLD_MS * data.slowness
    sources = [data.write(f"query{i}", [query]) for i, query in enumerate(data.requests(RESULTS))]
    with table("algorithm", "klynge", "Carrot2", "speed-up", "target"):
        for algorithm in ("auto", "stc", "lingo", "kmeans"):
            with row(algorithm) as cells:
                ours = median(wall_ms(klynge.cluster(source, algorithm)) for source in sources)
                cells += [duration(ours), duration(theirs)]
                cells += at_least(theirs / ours, LEAST_COLD_SPEED_UP)


def sklearn(klynge: Klynge, data: Data) -> None:
    """The whole process on all cores with the number of topics given, against scikit-learn."""
    with table("job", "algorithm", "klynge", "scikit-learn", "speed-up", "target"):
        for job, algorithm, method, name, target in SKLEARN_TARGETS:
            with row(job, algorithm) as cells:
                source, count = data.text_file(job), str(topic_count(data.documents(job)))
                ours = wall_ms(klynge.cluster(source, algorithm, "--clusters", count))
                theirs = wall_ms([sys.executable, peer.__file__, method, source, count])
                cells += [duration(ours), f"{duration(theirs)} ({name})"]
                cells += at_least(theirs / ours, target)


def memory(klynge: Klynge, data: Data) -> None:
    """Peak resident memory of the whole process."""
    with table("job", "algorithm", "klynge", "Carrot2", "at most"), row(POSTS, "stc") as cells:
        ours = peak_mb(klynge.cluster(data.text_file(POSTS), "stc"))
        cells += [megabytes(ours), megabytes(CARROT2_STC_MB)]
        cells += [verdict(megabytes(MOST_STC_MB), ours <= MOST_STC_MB)]


def threads(klynge: Klynge, data: Data) -> None:
    """In-process time on the posts, two threads against one."""
    with table("algorithm", "one thread", "two threads", "speed-up", "target"):
        for algorithm in ("auto", "stc", "lingo", "kmeans"):
            with row(algorithm) as cells:
                # Two threads are disturbed by more than one is, so each gets the best of seven.
                one, two = (warm_ms(klynge, data, POSTS, algorithm, count, 7) for count in (1, 2))
                cells += [duration(one), duration(two), *at_least(one / two, LEAST_THREAD_SPEED_UP)]
