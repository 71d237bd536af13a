"""Quality, as `klynge evaluate` scores it, against the peers and the targets."""

from statistics import mean

from bench.data import NEWS, RESULTS, Data, Json, read_lines, topic_count, without_truth
from bench.programs import Command, Klynge, peak_mb, run
from bench.speed import warm_ms
from bench.table import at_least, duration, megabytes, print_row, row, table, times, verdict

MEASURES = ("ari", "bcubed", "top10", "label")
CARROT2 = ("stc", "lingo", "kmeans")

# algorithm: the Carrot2 algorithms whose best it is held against, and the least ratios
RESULT_TARGETS = {
    "auto": (CARROT2, {"ari": 1.85, "bcubed": 1.22, "top10": 1.22, "label": 1.5}),
    "stc": (("stc",), {"ari": 1.0, "top10": 1.0, "label": 1.0}),
    "lingo": (("lingo",), {"ari": 1.0, "top10": 1.0, "label": 1.0}),
    "shoc": (("lingo",), {"ari": 1.0, "top10": 1.0}),
    "kmeans": (("kmeans",), {"ari": 2.0, "top10": 1.3}),
    "bisecting": (("kmeans",), {"ari": 2.0, "top10": 1.3}),
    "agglomerative": (CARROT2, {"ari": 1.4, "top10": 1.1}),
}
ALGORITHMS = tuple(RESULT_TARGETS)
# (algorithm, whether the number of topics is given): the least ratio to scikit-learn's NMI
COLLECTION_TARGETS = {("auto", True): 1.2, ("auto", False): 1.0, ("kmeans", True): 1.05}
LEAST_UNSEEN_RATIO = 0.85

# What each row of `steps` is called, and the parameters that it sets for `auto`.
VARIATIONS: dict[str, list[str]] = {
    "the defaults": [],
    "one neighbour only": ["auto.neighbours=1"],
    "no further clues": ["auto.clues=false"],
    "no second judgement": ["auto.refine=false"],
    "the fringe kept": ["auto.fringe=0"],
    "no stems": ["stemmer=none"],
    "WordNet's stems": ["stemmer=wordnet"],
    "WordNet's synonyms": ["wordnet-synonyms=true"],
}


def result_scores(klynge: Klynge, data: Data, *options: str) -> list[Json]:
    return [klynge.evaluate(path, *options) for path in data.results.values()]


def mean_of(sets: list[Json], measure: str) -> float:
    return mean(float(scores[measure]) for scores in sets)


def means(sets: list[Json]) -> list[str]:
    return [f"{mean_of(sets, measure):.3f}" for measure in MEASURES]


def collection_nmis(klynge: Klynge, data: Data, given: bool, *options: str) -> list[float]:
    """NMI rewards tiny groups, so leftovers and the clusters past a limit count as one."""
    nmis = []
    for path in data.collections.values():
        count = topic_count(read_lines(path))
        limits = [f"--pool={count if given else max(30, 2 * count)}"]
        limits += [f"--clusters={count}"] if given else []
        nmis.append(klynge.evaluate(path, "--assign-all", *limits, *options)["nmi"])
    return nmis


def results(klynge: Klynge, data: Data) -> None:
    """Search results: means over the sets, each with its ratio to Carrot2 and the target."""
    carrot2 = {name: [data.peers["results"][s][name] for s in data.results] for name in CARROT2}
    with table("algorithm", *MEASURES, *(f"ari, {name}" for name in data.results)):
        for algorithm, (rivals, targets) in RESULT_TARGETS.items():
            with row(algorithm) as cells:
                sets = result_scores(klynge, data, "--algorithm", algorithm)
                for measure, figure in zip(MEASURES, means(sets)):
                    best = max(mean_of(carrot2[rival], measure) for rival in rivals)
                    ratio, least = mean_of(sets, measure) / best, targets.get(measure)
                    target = verdict(f"; target {least:g}x", ratio >= least) if least else ""
                    cells.append(f"{figure} ({times(ratio)}{target})")
                cells += [f"{scores['ari']:.3f}" for scores in sets]
        for name, sets in carrot2.items():
            print_row(f"Carrot2's {name}", *means(sets), *(f"{s['ari']:.3f}" for s in sets))


def collections(klynge: Klynge, data: Data) -> None:
    """NMI on collections, against the better of scikit-learn's k-means and LSA."""
    theirs = list(data.peers["collections"].values())

    def figures(nmis: list[float]) -> list[str]:
        return [f"{nmi:.3f}" for nmi in (*nmis, mean(nmis))]

    runs = dict.fromkeys([*COLLECTION_TARGETS, *((name, True) for name in ALGORITHMS)])
    with table("algorithm", "topic count", *data.collections, "mean", "ratio", "target"):
        for algorithm, given in runs:
            with row(algorithm, "given" if given else "unknown") as cells:
                ours = collection_nmis(klynge, data, given, "--algorithm", algorithm)
                ratio, least = mean(ours) / mean(theirs), COLLECTION_TARGETS.get((algorithm, given))
                cells += figures(ours) + (at_least(ratio, least) if least else [times(ratio), ""])
        print_row("scikit-learn", "given", *figures(theirs), "", "")


def compare(klynge: Klynge, data: Data) -> None:
    """Every algorithm: scores on search results, NMI on the news, one thread's time, memory."""
    news, count = data.collections["agnews"], topic_count(data.documents(NEWS))
    pool = f"--pool={count}"
    headings = [f"time, {RESULTS}", f"nmi, {NEWS}", "time", "memory"]
    with table("algorithm", *MEASURES, *headings):
        for algorithm in ALGORITHMS:
            with row(algorithm) as cells:
                cells += means(result_scores(klynge, data, "--algorithm", algorithm))
                cells.append(duration(warm_ms(klynge, data, RESULTS, algorithm)))
                options = [f"--clusters={count}", "--assign-all", "--threads=1"]
                scores = klynge.evaluate(news, f"--algorithm={algorithm}", pool, *options)
                mb = peak_mb(klynge.cluster(data.text_file(NEWS), algorithm, *options))
                cells += [f"{scores['nmi']:.3f}", duration(scores["ms"]), megabytes(mb)]


def assign(klynge: Klynge, data: Data) -> None:
    """ARI of half a collection placed by `klynge assign`, against the half that made the model."""
    model, answer = data.scratch / "model", data.scratch / "answer.json"

    def ari(command: Command, documents: list[Json]) -> float:
        source = data.write("half", without_truth(documents))
        run([klynge.path, *command, source, "--format=json", "--output", answer])
        return float(klynge.evaluate(data.write("truth", documents), f"--answers={answer}")["ari"])

    with table("collection", "own documents", "unseen documents", "ratio", "target"):
        for name, path in data.collections.items():
            with row(name) as cells:
                documents = read_lines(path)
                own = ari(["cluster", "--save-model", model], documents[::2])
                unseen = ari(["assign", model], documents[1::2])
                cells += [f"{own:.3f}", f"{unseen:.3f}"]
                cells += at_least(unseen / own if own else 0, LEAST_UNSEEN_RATIO)


def steps(klynge: Klynge, data: Data) -> None:
    """What each step of `auto` adds: scores on search results, and mean NMI on collections."""
    with table("variation", *MEASURES, "nmi, count given", "nmi, count unknown"):
        for name, settings in VARIATIONS.items():
            with row(name) as cells:
                options = ["--algorithm=auto", *(f"--set={setting}" for setting in settings)]
                cells += means(result_scores(klynge, data, *options))
                for given in (True, False):
                    cells.append(f"{mean(collection_nmis(klynge, data, given, *options)):.3f}")
