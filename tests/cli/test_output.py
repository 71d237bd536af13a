"""The three output formats, and writing them safely."""

import json
import subprocess

from harness import KLYNGE, LINES, TEXTS, CommandTest


class Formats(CommandTest):
    def test_text_shows_labels_sizes_titles_and_leftovers(self):
        documents = [{"text": text, "title": f"No. {i}"} for i, text in enumerate([*TEXTS, "tax"])]
        out, errors = self.klynge("cluster", stdin=json.dumps(documents))
        self.assertRegex(out.lower(), r"solar panel \(3\).*\n(    - no\. [012]\n){3}")
        self.assertIn("Other Topics (1)\n    - No. 9\n\n10 documents, 3 topics\n", out)
        self.assertEqual(errors, "")

    def test_json_has_words_and_time_only_where_they_exist(self):
        plain = self.cluster("--algorithm", "stc", stdin=LINES)
        self.assertEqual(list(plain), ["clusters", "unassigned"])
        self.assertEqual(list(plain["clusters"][0]),
                         ["labels", "score", "documents", "strengths", "clusters"])
        rich = self.cluster("--algorithm", "kmeans", "--clusters", "3", "--timings", stdin=LINES)
        self.assertIsInstance(rich["ms"], float)
        self.assertIn("solar", [word for cluster in rich["clusters"] for word in cluster["words"]])

    def test_an_id_is_its_own_else_the_url_else_the_place(self):
        documents = [{"id": 7, "url": "http://a.example", "text": "oak"},
                     {"url": "http://b.example", "text": "ash"}, {"text": "elm"}]
        self.assertEqual(self.cluster(self.write("a.json", json.dumps(documents)))["ids"],
                         ["7", "http://b.example", "a.json:3"])

    def test_csv_returns_the_rows_with_their_topics(self):
        rows = self.rows(stdin=json.dumps([{"text": t, "topic": "mine"} for t in [*TEXTS, "tax"]]))
        self.assertEqual([row["klynge_topic"].lower() for row in rows[::3]],
                         ["solar panel", "sourdough bread", "bicycle chain", ""])
        self.assertEqual({row["topic"] for row in rows}, {"mine"})

    def test_text_stays_text(self):
        stdin = json.dumps(["=cmd() \x1b[31m\x9b\u202e red"])
        for form in ("text", "json", "csv"):
            out, _ = self.klynge("cluster", "--format", form, stdin=stdin)
            self.assertNotRegex(out, "[\x1b\x9b\u202e]")
        self.assertEqual(self.rows(stdin=stdin)[0]["text"][:6], "'=cmd(")
        self.assert_refused("a [2J", "cluster", "a\x1b[2J")


class Writing(CommandTest):
    def test_output_goes_to_a_file(self):
        expected, _ = self.klynge("cluster", stdin=LINES)
        self.assertEqual(self.klynge("cluster", "--output", "out", stdin=LINES), ("", ""))
        self.assertEqual((self.folder / "out").read_text(), expected)

    def test_a_failure_leaves_the_old_file(self):
        self.write("out", "old")
        self.klynge("cluster", "--batch", "--output", "out", stdin='["oak"]\n[', status=1)
        self.assertEqual([path.read_text() for path in self.folder.iterdir()], ["old"])

    def test_an_input_is_never_replaced(self):
        name = self.write("in/a.txt", LINES)
        for reading in ([name], ["in"], ["--stop-words", name, "-"]):
            self.assert_refused("would replace the input", "cluster", "--output", f"./{name}",
                                *reading, status=2)
        self.assertEqual((self.folder / name).read_text(), LINES)

    def test_write_errors_are_errors(self):
        self.assert_refused("no/out: cannot write", "cluster", "--output", "no/out", stdin=LINES)
        with open("/dev/full", "w") as full:
            done = subprocess.run([KLYNGE, "cluster"], input=LINES, stdout=full,
                                  stderr=subprocess.PIPE, text=True)
        self.assertEqual(done.returncode, 1)
        self.assertIn("cannot write the output", done.stderr)
