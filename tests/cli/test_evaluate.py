"""klynge evaluate. tests/test_quality.c checks the measures themselves."""

import csv
import io
import json
import math
from xml.etree import ElementTree

from harness import GROUPS, LINES, TEXTS, CommandTest, json_lines, table

NAMES = ["sun", "food", "bike"]
DOCUMENTS = [{"text": text, "topics": [NAMES[i // 3]]} for i, text in enumerate(TEXTS)]
SVG = "{http://www.w3.org/2000/svg}"


def answer(*groups, **more):
    return {"clusters": [{"labels": ["x"], "documents": group} for group in groups], **more}


class EvaluateTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("set.jsonl", json_lines(DOCUMENTS))

    def evaluate(self, *arguments, stdin=""):
        return json.loads(self.klynge("evaluate", "--format=json", *arguments, stdin=stdin)[0])

    def score(self, source, *answers, options=()):
        self.write("answers.jsonl", json_lines(answers))
        (row,) = self.evaluate(source, "--answers=answers.jsonl", *options)
        return row


class Algorithms(EvaluateTest):
    def test_every_algorithm_gets_a_full_row(self):
        rows = self.evaluate("set.jsonl", "--topics", "topics")
        self.assertEqual([row["algorithm"] for row in rows],
                         "auto stc lingo shoc kmeans bisecting agglomerative".split())
        columns = "algorithm ari nmi bcubed f purity entropy q0 q2 top10 label covered clusters ms"
        for row in rows:
            self.assertEqual(list(row), columns.split())
            self.assertNotIn(None, row.values())
        self.assertEqual((rows[1]["ari"], rows[1]["clusters"]), (1, 3))
        self.assertAlmostEqual(rows[1]["q0"], 3 * math.log2(10) / 9, places=4)

    def test_algorithms_can_be_chosen(self):
        for options in (["--algorithms=lingo,stc"], ["--algorithm=lingo", "--algorithm=stc"]):
            rows = self.evaluate("set.jsonl", "--runs=2", *options)
            self.assertEqual([row["algorithm"] for row in rows], ["lingo", "stc"])
            self.assertEqual(rows[1]["ari"], 1)

    def test_a_refusal_does_not_end_the_table(self):
        pairs = [(f"a{i // 250} b{i % 250}", i % 2) for i in range(50_000)]
        self.write("large.csv", table([("text", "topics"), *pairs]))
        refused, scored = self.evaluate("large.csv", "--algorithms=agglomerative,stc")
        self.assertIn("at most", refused["error"])
        self.assertIsNone(refused["ari"])
        self.assertIsNotNone(scored["ari"])
        self.assert_refused("at most", "evaluate", "large.csv", "--algorithm=agglomerative")

    def test_options_beat_a_requests_parameters(self):
        request = json.dumps({"documents": DOCUMENTS, "parameters": {"clusters": 2}})
        for options, count in (([], 2), (["--clusters=3"], 3)):
            (row,) = self.evaluate("--algorithm=kmeans", *options, stdin=request)
            self.assertEqual(row["clusters"], count)

    def test_the_topic_field_reaches_no_algorithm(self):
        words = "anvil bugle comet dune ember fjord".split()
        topics = ["green tea kettle", "solid oak shelf"] * 3
        self.write("set.csv", table([("text", "summary"), *zip(words, topics)]))
        self.assertEqual(len(self.cluster("set.csv", "--algorithm=stc")["clusters"]), 2)
        (row,) = self.evaluate("set.csv", "--topics=summary", "--algorithm=stc")
        self.assertEqual(row["clusters"], 0)
        self.assert_refused("must not be clustered", "evaluate", "set.csv", "--topics=summary",
                            "--fields=text,summary", status=2)


class Truth(EvaluateTest):
    def test_queries_are_averaged_and_unjudged_ones_passed_over(self):
        judged = {"documents": DOCUMENTS}
        self.write("queries.jsonl", json_lines([judged, {"documents": TEXTS}, judged]))
        row = self.score("queries.jsonl", answer(*GROUPS, ms=1), answer([0]), answer(ms=3))
        self.assertEqual((row["ari"], row["clusters"], row["ms"]), (0.5, 1.5, 2))

    def test_each_request_describes_its_own_topics(self):
        def request(query, description):
            return {"query": query, "documents": DOCUMENTS[:3], "topics": {"sun": description}}

        self.write("queries.jsonl", json_lines([
            request("", "solar power"), request("", "daylight"),
            request("solar", "solar power"), request("", "roof panels"),
        ]))
        named = {"clusters": [{"labels": ["Solar Panel"], "documents": [0, 1, 2]}]}
        self.assertEqual(self.score("queries.jsonl", *[named] * 4)["label"], 0.5)

    def test_phrases_stand_for_the_documents_that_hold_them(self):
        self.write("set.txt", LINES)
        self.write("phrases.txt", "# two of three\nSolar-Panel\n\nbicycle chain\nabsent words\n")
        row = self.score("set.txt", answer([0, 1, 2, 3], [6, 7, 8]),
                         options=["--phrases=phrases.txt"])
        self.assertEqual(row["ari"], 1)
        self.assertAlmostEqual(row["top10"], (6 / 7 + 1) / 2, places=5)

    def test_a_missing_truth_is_an_error(self):
        self.assert_refused('set.jsonl: no document has a topic in a field "kind"; --topics names '
                            "another of: text, topics", "evaluate", "set.jsonl", "--topics=kind")
        self.assert_refused("there are no documents", "evaluate", stdin="[]")
        for phrases, message in (("tax form\n", "no document holds a phrase of phrases.txt"),
                                 ("", "no document holds a phrase of phrases.txt"),
                                 ("solar\n?!\n", "phrases.txt:2: a phrase needs a word")):
            self.write("phrases.txt", phrases)
            self.assert_refused(message, "evaluate", "set.jsonl", "--phrases=phrases.txt")


class SavedAnswers(EvaluateTest):
    def test_an_answer_scores_as_its_algorithm_does(self):
        self.write("saved.json", json.dumps(self.cluster("set.jsonl", "--algorithm=stc"), indent=1))
        fresh, saved = self.evaluate("set.jsonl", "--answers=saved.json", "--algorithm=stc")
        self.assertEqual(saved, {**fresh, "algorithm": "saved.json", "ms": None})

    def test_a_cluster_holds_its_sub_clusters_documents_once(self):
        parent = {"documents": [0, 0], "clusters": [{"documents": [0, 1]}, {"documents": [2]}]}
        row = self.score("set.jsonl", {"clusters": [parent, *answer(*GROUPS[1:])["clusters"]]})
        self.assertEqual((row["f"], row["bcubed"], row["clusters"]), (1, 1, 3))

    def test_the_pool(self):
        split = answer([0, 1, 2], [3, 4, 5], [6], [7])
        self.assertLess(self.score("set.jsonl", split)["ari"], 1)
        self.assertEqual(self.score("set.jsonl", split, options=["--pool=2"])["ari"], 1)

    def test_a_bad_answer_is_named_with_its_line(self):
        for content, message in (
            ("\n" + json_lines([answer([9])]), ":2: 9 is not the position of one of the set's 9"),
            (json_lines([answer([-1])]), ":1: -1 is not the position"),
            (json_lines([answer(["0"])]), ':1: "0" is not the position'),
            (json_lines([answer(), answer()]), ":2: more answers than sets"),
            (json_lines([answer(ids=["a"])]), ":1: the answer is for 1 documents"),
            ('{"clusters": [[0, 1]]}', ":1: a cluster is an object"),
            ("[1]", ':1: an answer needs an array "clusters"'),
            ('{"clusters": [', ":1: invalid JSON: it ends too early"),
            ("", ": answers for only 0 of 1 sets"),
        ):
            with self.subTest(content):
                self.write("bad.json", content)
                self.assert_refused("bad.json" + message, "evaluate", "set.jsonl",
                                    "--answers=bad.json")


class Sweeps(EvaluateTest):
    def swept(self, sweep, *options):
        rows = self.evaluate("set.jsonl", "--sweep", sweep, *options)
        return [(row["algorithm"], row["value"]) for row in rows]

    def plot(self, sweep, *options):
        self.evaluate("set.jsonl", "--sweep", sweep, "--plot=plot.svg", *options)
        return ElementTree.parse(self.folder / "plot.svg")

    def test_each_value_reaches_the_algorithm(self):
        rows = self.evaluate("set.jsonl", "--algorithm=kmeans", "--sweep=clusters=2:3")
        self.assertEqual([(row["parameter"], row["value"], row["clusters"]) for row in rows],
                         [("clusters", 2, 2), ("clusters", 3, 3)])

    def test_a_range_keeps_its_end_and_goes_to_its_own_algorithm(self):
        self.assertEqual(self.swept("stc.overlap=0.1:0.3:0.1"),
                         [("stc", 0.1), ("stc", 0.2), ("stc", 0.3)])

    def test_choices_and_flags_need_no_values(self):
        self.assertCountEqual(self.swept("lingo.factorization"),
                              [("lingo", "nmf"), ("lingo", "svd")])
        self.assertEqual(self.swept("assign-all", "--algorithm=stc"),
                         [("stc", "false"), ("stc", "true")])

    def test_the_plot_has_a_point_for_each_row(self):
        plot = self.plot("clusters=1,2,4", "--algorithms=kmeans,stc", "--measure=clusters")
        points = [(float(dot.get("cx")), float(dot.get("cy"))) for dot in plot.iter(SVG + "circle")]
        self.assertEqual(len(points), 6)
        (x1, y1), (x2, y2), (x4, _) = points[:3]
        self.assertAlmostEqual(x4 - x2, 2 * (x2 - x1), delta=0.3)
        self.assertLess(y2, y1)
        self.assertLessEqual({"kmeans", "stc", "clusters", "Number of clusters"},
                             {text.text for text in plot.iter(SVG + "text")})

    def test_values_stay_text_in_the_plot(self):
        plot = self.plot("query=<b>&amp;,a\x01b,c\uffff", "--algorithm=stc")
        self.assertLessEqual({"<b>&amp;", "a b", "c\ufffd"},
                             {text.text for text in plot.iter(SVG + "text")})


class Output(EvaluateTest):
    def test_the_table_lines_up_and_holds_no_control_codes(self):
        name = self.write("réponse\x1b[2J", json.dumps(answer(*GROUPS)))
        out, _ = self.klynge("evaluate", "set.jsonl", "--algorithm=stc", "--answers", name)
        heading, fresh, saved = out.splitlines()[:3]
        self.assertEqual(fresh.split()[:2], ["stc", "1.000"])
        self.assertEqual({len(fresh), len(saved)}, {len(heading)})
        self.assertNotIn("\x1b", out)

    def test_csv_has_the_figures_of_json_and_no_formula(self):
        arguments = ("set.jsonl", "--algorithm=stc", "--sweep=query==1+1")
        (row,) = csv.DictReader(io.StringIO(self.klynge("evaluate", "--format=csv", *arguments)[0]))
        (wanted,) = self.evaluate(*arguments)
        self.assertEqual(list(row), [*wanted, "error"])
        self.assertEqual((row["value"], float(row["q0"])), ("'=1+1", wanted["q0"]))

    def test_wrong_usage(self):
        self.write("saved.json", json.dumps(answer()))
        for options, message in (
            ("--algorithms=stc,best", "best"),
            ("--topics=a --phrases=b", "--topics does not go with --phrases"),
            ("--plot=a.svg", "--plot needs --sweep"),
            ("--sweep=colour=1", 'unknown parameter "colour"'),
            ("--sweep=algorithm", "--algorithms, not --sweep"),
            ("--sweep=clusters", "--sweep takes clusters=A,B,C"),
            ("--sweep=clusters=2,many", "many"),
            ("--sweep=clusters=5:2", "a range is FROM:TO:STEP"),
            ("--sweep=clusters=2:5:0", "a range is FROM:TO:STEP"),
            ("--sweep=stc.overlap=0:1:1e-9", "at most 1000 steps"),
            ("--sweep=stemmer --plot=a.svg --measure=joy", '"joy"'),
            ("--sweep=stemmer --plot=-", "--plot needs a file of its own"),
            ("--sweep=stemmer --plot=set.jsonl", "would replace the input file"),
            ("--answers=saved.json --output=saved.json", "would replace the input file"),
            ("--runs=0", "--runs takes a whole number"),
            ("--pool=1.5", "--pool takes a whole number"),
        ):
            with self.subTest(options):
                self.assert_refused(message, "evaluate", "set.jsonl", *options.split(), status=2)
