"""The experiments of Galåen's thesis (2008, chapters 10 to 12), on the posts of 20 Newsgroups."""

import json
import random
from collections import defaultdict
from pathlib import Path
from statistics import mean

from bench.data import POSTS, Data, Json, without_truth
from bench.plots import Lines, draw_bars, draw_lines
from bench.programs import Klynge, peak_mb, run
from bench.table import duration, megabytes, print_row, table

# Words that are used in several groups, as the thesis's queries have several subtopics.
QUERIES = ("board card control drive driver engine field force game image key law line model "
           "power price science speed state war").split()

# Each algorithm as the thesis ran it.
METHODS = {
    "STC": ("stc", "--set=stc.scoring=idf", "--set=stc.common-words=0.4"),
    "k-means": ("kmeans", "--set=kmeans.weighting=smart", "--set=kmeans.count=sqrt",
                "--set=kmeans.restarts=1"),
}
TEXTS = ("snippet", "paragraphs", "full")
THRESHOLDS = (10, 15, 20, 25, 30, 35)
SIZES = (500, 1000, 2500, 5000, 10000, 15000)
LONG_WORDS = 650  # the mean of the thesis's table 11.1
SNIPPET_LENGTH = 320


class Searches:
    """The queries over an index of the posts, whose groups are the truth."""

    def __init__(self, klynge: Klynge, data: Data) -> None:
        self.klynge, self.data = klynge, data
        self.index = data.scratch / "thesis.index"
        self.queries = data.write("queries", ({"query": query} for query in QUERIES))
        self.posts = data.documents(POSTS)
        numbered = ({"id": str(n), **post} for n, post in enumerate(without_truth(self.posts)))
        run([klynge.path, "index", self.index, data.write("posts", numbered)])

    def answers(self, method: str, *options: str) -> list[Json]:
        output = run([self.klynge.path, "search", self.index, self.queries, "--batch", "--timings",
                      "--threads=1", "--algorithm", *METHODS[method], *options]).stdout
        return [json.loads(line) for line in output.split("\n") if line]

    def score(self, answers: list[Json]) -> Json:
        judged = [
            {"documents": [{"text": hit["snippet"], "topics": self.posts[int(hit["id"])]["topics"]}
                           for hit in answer["hits"]]}
            for answer in answers
        ]
        return self.klynge.evaluate(self.data.write("judged", judged),
                                    f"--answers={self.data.write('answers', answers)}")


def print_scores(names: tuple[str, str], score: Json) -> None:
    print_row(*names, f"{score['q0']:.2f}", f"{score['ari']:.3f}", f"{score['top10']:.3f}",
              f"{score['covered']:.0%}", f"{score['clusters']:.0f}", duration(score["ms"]))


def compare_quality(searches: Searches, plot: Path) -> None:
    costs: dict[str, list[float]] = defaultdict(list)
    with table("algorithm", "text", "Q0", "ARI", "top10", "covered", "clusters", "time"):
        for method in METHODS:
            for text in TEXTS:
                score = searches.score(searches.answers(method, "--text", text))
                costs[method].append(score["q0"])
                print_scores((method, text), score)
        for method, options in METHODS.items():
            score = searches.klynge.evaluate(searches.data.results["ambient"], "--threads=1",
                                             "--algorithm", *options)
            print_scores((method, "AMBIENT"), score)
    draw_bars(plot, TEXTS, costs, "Q0 in bits; lower is better")


def first_labels(answer: Json) -> set[str]:
    return {cluster["labels"][0] for cluster in answer["clusters"][:10]}


def compare_thresholds(searches: Searches, plot: Path) -> None:
    kept: Lines = defaultdict(dict)
    with table("top", "base clusters", "clusters", "Q0", "top10", "first ten labels kept"):
        for hits in (100, 500, 2500):
            usual = searches.answers("STC", f"--top={hits}")
            for threshold in (0, *THRESHOLDS):
                setting = f"--set=stc.threshold={threshold}"
                answers = searches.answers("STC", f"--top={hits}", setting)
                score = searches.score(answers)
                share = mean(len(first_labels(a) & first_labels(b)) / len(first_labels(a))
                             for a, b in zip(usual, answers))
                if threshold:
                    kept[f"top {hits:,}"][threshold] = 100 * share
                print_row(str(hits), f"score over {threshold}" if threshold else "best 500",
                          f"{score['clusters']:.0f}", f"{score['q0']:.2f}", f"{score['top10']:.3f}",
                          f"{share:.0%}")
    draw_lines(plot, {"": kept}, "threshold", "% of the first ten labels kept", log_y=False)


def long_texts(posts: list[Json]) -> list[str]:
    """Each is cut from random posts of one group, since real ones run out."""
    groups = defaultdict(list)
    for post in posts:
        groups[post["topics"][0]].append(post["text"].split())
    chance = random.Random(0)
    texts = []
    for group in chance.choices(list(groups.values()), k=max(SIZES)):
        words: list[str] = []
        while len(words) < LONG_WORDS:
            words += chance.choice(group)
        texts.append(" ".join(words[:LONG_WORDS]))
    return texts


def time_sizes(klynge: Klynge, data: Data, kind: str, texts: list[str]) -> Lines:
    times: Lines = defaultdict(dict)
    with table(kind, *METHODS, "STC's memory"):
        for size in SIZES:
            source = data.write("sized", ({"text": text} for text in texts[:size]))
            for method, options in METHODS.items():
                times[method][size] = klynge.inner_ms(source, *options, "--threads=1")[0]
            print_row(f"{size:,}", *(duration(times[method][size]) for method in METHODS),
                      megabytes(peak_mb(klynge.cluster(source, *METHODS["STC"], "--threads=1"))))
    return times


def thesis(klynge: Klynge, data: Data) -> None:
    """The thesis's experiments, on one thread. Their plots go to plots/ beside the binary."""
    plots = Path(klynge.path).parent / "plots"
    plots.mkdir(exist_ok=True)
    searches = Searches(klynge, data)
    compare_quality(searches, plots / "quality.svg")
    compare_thresholds(searches, plots / "thresholds.svg")
    texts = long_texts(searches.posts)
    kinds = {"snippets": [text[:SNIPPET_LENGTH] for text in texts], "long documents": texts}
    panels = {kind: time_sizes(klynge, data, kind, some) for kind, some in kinds.items()}
    draw_lines(plots / "time.svg", panels, "documents", "ms", log_y=True)
