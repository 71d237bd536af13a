"""Options, parameters, requests and batches."""

import json
import subprocess

from harness import GROUPS, KLYNGE, LINES, TEXTS, CommandTest, groups, json_lines, labels

FURNITURE = ["sofa cushions", "couch stains", "settee legs", "kettle descaling", "kettle whistle"]


class Usage(CommandTest):
    def test_version_and_help(self):
        self.assertRegex(self.klynge("--version")[0], r"^klynge \d+\.\d+\.\d+\n$")
        self.assertIn("parameters", self.klynge("--help")[0])
        page, _ = self.klynge("cluster", "--help")
        for parameter in json.loads(self.klynge("parameters", "--format", "json")[0]):
            self.assertEqual(f"--{parameter['name']} " in page, "." not in parameter["name"])

    def test_parameters_of_one_algorithm(self):
        page, _ = self.klynge("parameters", "stc")
        self.assertIn("stc.overlap: real from 0 to 1 (default 0.5)", page)
        self.assertIn("depth: integer", page)
        self.assertNotIn("lingo.", page)

    def test_wrong_usage_is_status_2(self):
        faults = {
            "": "a command is needed",
            "sort": 'unknown command "sort"',
            "parameters best": "best",
            "cluster --colour": "unknown option --colour",
            "cluster --depth": "--depth needs a value",
            "cluster --depth deep": "depth",
            "cluster --batch=1": "--batch takes no value",
            "cluster --format yaml": "--format takes text|json|csv",
            "cluster --set depth": "--set takes NAME=VALUE",
            "cluster --set stc.overlap=7": "stc.overlap",
            "cluster --encoding morse": 'unknown encoding "morse"',
            "cluster --separator ab": "--separator takes one character",
            "cluster --batch --format csv": "--batch answers in JSON only",
            "cluster --dendrogram out": "--dendrogram needs --algorithm agglomerative",
            "cluster --fields body": 'there is no field "body"; the fields are: text',
        }
        for line, message in faults.items():
            with self.subTest(line):
                self.assert_refused(message, *line.split(), stdin=LINES, status=2)


class Steering(CommandTest):
    def test_synonyms_by_option_file_and_request(self):
        parameters = {"synonyms": [["sofa", "couch", "settee"]]}
        documents = json.dumps(FURNITURE)
        for answer in (
            self.cluster("--synonyms", "sofa,couch,settee", stdin=documents),
            self.cluster("--set", "synonyms=sofa,couch,settee", stdin=documents),
            self.cluster("--parameters", self.write("p", json.dumps(parameters)), stdin=documents),
            self.cluster(stdin=json.dumps({"documents": FURNITURE, "parameters": parameters})),
        ):
            self.assertEqual(groups(answer), [[0, 1, 2], [3, 4]])

    def test_stop_words_are_a_file_for_the_option_and_words_in_a_request(self):
        name = self.write("stop.txt", "# energy\r\nsolar\r\n\r\npanel\r\n")
        self.assertEqual(groups(self.cluster("--stop-words", name, stdin=LINES)), GROUPS[1:])
        for words, expected in ((["solar", "panel"], GROUPS[1:]), (name, GROUPS)):
            request = {"documents": TEXTS, "parameters": {"stop-words": words}}
            self.assertEqual(groups(self.cluster(stdin=json.dumps(request))), expected)

    def test_objects_in_a_request_stand_for_dotted_names_and_weights(self):
        parameters = {"stc": {"base-clusters": 1}, "field-weights": {"text": 2}, "depth": None}
        request = {"algorithm": "STC", "language": "English", "parameters": parameters}
        answer = self.cluster(stdin=json.dumps({**request, "documents": TEXTS}))
        self.assertEqual(len(answer["clusters"]), 1)

    def test_options_outrank_a_request_except_in_a_batch(self):
        request = json.dumps({"documents": TEXTS, "algorithm": "stc"})
        options = ["--algorithm", "kmeans"]
        self.assertIn("words", self.cluster(*options, stdin=request)["clusters"][0])
        self.assertNotIn("words", self.cluster(*options, "--batch", stdin=request)["clusters"][0])


class Batch(CommandTest):
    def test_parameters_hold_for_one_request(self):
        documents = [{"text": text, "title": "oak shelf"} for text in TEXTS]
        steered = {"ban": ["* solar *", "* panel *"], "fields": ["text"]}
        requests = [TEXTS, {"documents": documents, "parameters": steered}, TEXTS]
        out, _ = self.klynge("cluster", "--batch", stdin=json_lines(requests) + "\n")
        before, banned, after = map(json.loads, out.splitlines())
        self.assertIn("solar panel", labels(before))
        self.assertEqual(labels(banned) & {"solar panel", "oak shelf"}, set())
        self.assertEqual(after, before)

    def test_each_line_is_answered_before_the_next_is_sent(self):
        with subprocess.Popen([KLYNGE, "cluster", "--batch", "-"], stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE, text=True) as process:
            for count in (1, 2, 3):
                print(json.dumps(TEXTS[: 3 * count] + FURNITURE), file=process.stdin, flush=True)
                self.assertIn(GROUPS[count - 1], groups(json.loads(process.stdout.readline())))
        self.assertEqual(process.returncode, 0)

    def test_a_bad_request_is_status_1_and_names_its_line(self):
        faults = {
            b'{"documents": [], "parameters": {"depth": 0}}': "depth",
            b'{"documents": [], "parameters": {"depth": [1]}}': "takes one value",
            b'{"documents": [], "parameters": {"output": "x"}}': "output",
            b'{"documents": [], "parameters": []}': "must be a JSON object",
            b'{"documents": ["a"], "parameters": {"fields": "b"}}': 'no field "b"',
            b'{"query": "a"}': 'needs "documents"',
            b"[] []": "more follows",
            b'["\xff"]': "not UTF-8",
        }
        for line, message in faults.items():
            with self.subTest(line):
                out, errors = self.klynge("cluster", "--batch", stdin=b"[]\n" + line, status=1)
                self.assertEqual(out.count("\n"), 1)
                self.assertRegex(errors, f"<stdin>:2: .*{message}")
