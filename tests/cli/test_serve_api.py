"""The endpoints under /api, against the command and against the OpenAPI file."""

import gzip
import json
import shutil
from pathlib import Path
from urllib.parse import urlencode

import jsonschema
import yaml
from harness import GROUPS, LINES, TEXTS, groups, labels, table
from office import docx, paragraph, pdf, xlsx
from serving import BANNER_GLOBS, BANNERED, DOCUMENTS, ServerTest

ROOT = Path(__file__).parents[2]
OPENAPI = yaml.safe_load((ROOT / "docs/openapi.yaml").read_text())
CSV = table([("id", "text"), *enumerate(TEXTS)], delimiter=";")


def warc_record(body, headers=b""):
    block = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n" + headers + b"\r\n" + body
    return (b"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: http://example.org/\r\n"
            b"Content-Length: %d\r\n\r\n%s\r\n\r\n" % (len(block), block))


class ApiTest(ServerTest):
    def ask(self, path, body=None, status=200, **options):
        """Also checks every answer against its schema."""
        reply = super().ask(path, body, status, **options)
        operation = OPENAPI["paths"][path.partition("?")[0]]["get" if body is None else "post"]
        response = operation["responses"][str(status) if status == 200 else "default"]
        if "$ref" in response:
            response = OPENAPI["components"]["responses"][response["$ref"].split("/")[-1]]
        schema = {**response["content"]["application/json"]["schema"],
                  "components": OPENAPI["components"]}
        jsonschema.Draft202012Validator(schema).validate(reply.json)
        return reply


class Cluster(ApiTest):
    def setUp(self):
        super().setUp()
        self.serve("--max-body=1")

    def test_info_and_health(self):
        info = self.ask("/api/info").json
        self.assertEqual(info["parameters"],
                         json.loads(self.klynge("parameters", "--format=json")[0]))
        self.assertEqual((info["index"], info["model"]), (False, False))
        self.assertEqual(info["limits"], {"bytes": 1 << 20, "documents": 200000, "seconds": 60})
        self.assertEqual(info["version"], OPENAPI["info"]["version"])
        self.ask("/health")

    def test_the_answer_is_the_commands(self):
        example = ROOT / "examples/mercury.json"
        for algorithm in ("auto", "stc", "lingo", "shoc", "kmeans", "bisecting", "agglomerative"):
            reply = self.ask(f"/api/cluster?algorithm={algorithm}&depth=2", example.read_bytes())
            self.assertEqual(reply.json,
                             self.cluster(example, "--algorithm", algorithm, "--depth=2"))

    def test_the_documented_example(self):
        content = OPENAPI["components"]["requestBodies"]["Documents"]["content"]
        answer = self.ask("/api/cluster", content["application/json"]["example"]).json
        self.assertEqual(labels(answer), {"nesting sites"})

    def test_a_ban_holds_for_its_request_only(self):
        connection = self.connect()
        banned = {"documents": BANNERED, "parameters": {"ban": BANNER_GLOBS}}
        before, during, after = (
            self.ask("/api/cluster?algorithm=stc", body, connection=connection).json
            for body in (BANNERED, banned, BANNERED))
        self.assertIn("daily bugle digest", labels(before))
        self.assertEqual(after, before)
        for answer in (during, self.ask("/api/cluster", banned).json):
            self.assertEqual(groups(answer), GROUPS)
            self.assertNotRegex(" ".join(labels(answer)), "daily|bugle|digest")

    def test_the_query_string_outranks_the_body(self):
        body = {"documents": TEXTS + ["panel wiring"], "parameters": {"clusters": 1}}
        answer = self.ask("/api/cluster?clusters=3&assign-all&timings&threads=999", body).json
        self.assertEqual(groups(answer), [[0, 1, 2, 9], *GROUPS[1:]])
        self.assertIn("ms", answer)

    def test_files(self):
        packed = gzip.compress(CSV[:50].encode()) + gzip.compress(CSV[50:].encode())
        for name, content in (("a.csv", CSV), ("a.csv.gz", packed), ("a.csv", CSV.encode("utf-16")),
                              ("pasted&separator=;&header=yes", CSV)):
            with self.subTest(name):
                answer = self.ask(f"/api/cluster?documents&query=q&name={name}", content).json
                self.assertEqual(groups(answer), GROUPS)
                self.assertEqual(answer["documents"][1], {"id": "1", "text": TEXTS[1]})
                self.assertEqual(answer["fields"]["text"], ["text"])
                self.assertEqual(answer["query"], "q")

    def test_exports_and_replies(self):
        found = "".join(f"<document><title>{text}</title></document>" for text in TEXTS)
        bodies = {
            "?name=a.xlsx": xlsx([["text"], *([text] for text in TEXTS)]),
            "?name=a.docx": docx("".join(map(paragraph, TEXTS))),
            "?name=a.xml": f"<searchresult>{found}</searchresult>",
            "": {"hits": {"hits": [{"_source": {"title": text}} for text in TEXTS]}},
        }
        if shutil.which("pdftotext"):
            bodies["?name=a.pdf"] = pdf(f"{text}." for text in TEXTS)
        for query, body in bodies.items():
            with self.subTest(query):
                self.assertEqual(groups(self.ask("/api/cluster" + query, body).json), GROUPS)

    def test_what_a_file_loses_is_noted(self):
        answer = self.ask("/api/cluster?name=a.warc", warc_record(b"<p>plum jam") + b"junk\n").json
        self.assertEqual(answer["unassigned"], [0])
        self.assertIn("skipped", answer["notes"][0])

    def test_packed_pages_count_against_the_limit(self):
        page = warc_record(gzip.compress(b"<p>" + b"drum beat " * 100000),
                           b"Content-Encoding: gzip\r\n")
        self.assertIn("unpack", self.refusal("/api/cluster?name=a.warc", page * 100, 413))

    def test_no_request_names_a_file(self):
        for name in ("a.txt", "a.csv", "a.json", "a.html", "a.xml", "a.warc", "folder/a.txt"):
            self.write(name, "private words\nprivate words\n")
            path = f"/api/cluster?documents&name={self.folder / name}"
            link = self.connect()
            link.request("POST", path, LINES)
            self.assertNotIn(b"private", link.getresponse().read())
        answer = self.ask("/api/cluster?name=folder", LINES).json
        self.assertEqual(groups(answer), GROUPS)
        self.write("stop", "solar\npanel\n")
        self.assertEqual(groups(self.ask("/api/cluster?stop-words=stop", TEXTS).json), GROUPS)
        for option in ("save-model", "output", "parameters", "dendrogram"):
            self.assertIn("no parameter", self.refusal(f"/api/cluster?{option}=made", TEXTS))
        self.assertFalse((self.folder / "made").exists())

    def test_bad_input(self):
        for query, body, message in (
            ("", "", "a request is"), ("", '{"documents": [\n1]}', "request:2: invalid JSON"),
            ("", b'["\xff"]', "not UTF-8"), ("", {"text": "a"}, 'needs "documents"'),
            ("depth=0", TEXTS, "depth: '0'"), ("timings=3", TEXTS, "neither true nor false"),
            ("fields=body", DOCUMENTS, 'no field "body"'),
            ("name=a&split=no", LINES, "lines|files"),
            ("name=a.csv", "a,b\n1,2,3\n", "a.csv:2"), ("name=a&encoding=x", LINES, "encoding"),
            ("", gzip.compress(b"[]")[:-3], "cut short"), ("", b"\x1f" * 99, "damaged"),
        ):
            with self.subTest(message):
                self.assertIn(message, self.refusal("/api/cluster?" + query, body))


class Assign(ApiTest):
    def test_new_documents(self):
        self.klynge("cluster", "--save-model=m", stdin=LINES)
        self.serve("--model=m")
        self.assertTrue(self.ask("/api/info").json["model"])
        texts = ["solar panel warranty", "chess opening traps"]
        answer = self.ask("/api/assign", texts).json
        self.assertEqual((groups(answer), answer["unassigned"]), ([[0]], [1]))
        right, _ = self.klynge("assign", "m", "--format=json", stdin=json.dumps(texts))
        self.assertEqual(answer, json.loads(right))

    def test_without_a_model(self):
        self.assert_refused("absent", "serve", "--model=absent")
        self.serve()
        self.assertIn("--model", self.refusal("/api/assign", TEXTS, 404))


class Search(ApiTest):
    def index(self, texts, first=0):
        documents = [{"id": f"d{first + i}", "text": text} for i, text in enumerate(texts)]
        self.klynge("index", "ix", self.write("new.json", json.dumps(documents)))

    def test_the_answer_is_the_commands(self):
        self.index([f"notes on {text}" for text in TEXTS])
        self.serve("--index=ix")
        self.assertTrue(self.ask("/api/info").json["index"])
        self.assertEqual(len(self.ask("/api/search?query=notes").json["clusters"]), 3)
        for settings in ({}, {"top": 4, "snippet-length": 9}, {"text": "full", "algorithm": "stc"},
                         {"ranking": "cosine", "match": "any", "ban": "* panel"}):
            options = [f"--{name}={value}" for name, value in settings.items()]
            right = json.loads(self.klynge("search", "ix", "notes", "--format=json", *options)[0])
            self.assertEqual(self.ask("/api/search?query=notes&" + urlencode(settings)).json, right)
            body = {"query": "notes", "parameters": settings}
            self.assertEqual(self.ask("/api/search", body).json, right)
        answer = self.ask("/api/search?query=solar+panel&no-cluster&timings").json
        self.assertEqual((answer["clusters"], answer["total"], "ms" in answer), ([], 3, True))

    def test_a_new_commit_is_seen(self):
        self.index(TEXTS)
        self.serve("--index=ix")
        self.assertEqual(self.ask("/api/search?query=solar").json["total"], 3)
        self.index(["solar oven"], first=9)
        self.assertEqual(self.ask("/api/search?query=solar").json["total"], 4)
        self.klynge("index", "ix", "--delete=d0")
        self.assertEqual(self.ask("/api/search?query=solar").json["total"], 3)

    def test_snippets_of_every_length(self):
        page = "<p>İnce ẞtraße ёжик &quot;needle&quot; &lt;b&gt; 🦔 конец</p>"
        self.klynge("index", "ix", self.write("page.html", page))
        self.serve("--index=ix")
        for length in range(1, 81):
            hit, = self.ask(f"/api/search?query=needle&snippet-length={length}").json["hits"]
            marked = [hit["snippet"][start:end] for start, end in hit["highlights"]]
            self.assertLessEqual(len(hit["snippet"]), length)
            self.assertEqual(marked, ["needle"] if length >= len("needle") else [], length)
        self.assertIn('"needle" <b> 🦔', hit["snippet"])

    def test_refusals(self):
        self.assert_refused("absent", "serve", "--index=absent")
        self.serve()
        self.assertIn("--index", self.refusal("/api/search?query=a", status=404))
        self.index(TEXTS)
        self.serve("--index=ix")
        for query, body, status, message in (
            ("", None, 400, 'needs "query"'), ("", "[]", 400, "a JSON object"),
            ("", '{"query": "a"} x', 400, "more follows"), ("query=a&top=0", None, 400, "top"),
            ("query=a&index=other", None, 400, "no parameter"), ("query=", None, 400, "query"),
            ("query=a&top=200001", None, 413, "documents"),
            ("query=a&top=9999&snippet-length=99999", None, 413, "snippet-length"),
        ):
            self.assertIn(message, self.refusal("/api/search?" + query, body, status))

    def test_a_damaged_index_is_reported_in_the_log_only(self):
        self.index(TEXTS)
        self.serve("--index=ix")
        self.index(["solar oven"], first=9)
        for path in (self.folder / "ix").iterdir():
            path.unlink()
            path.write_text("junk " * 99)
        message = self.refusal("/api/search?query=solar", status=500)
        self.assertEqual(message, "Unhandled internal exception.")
        self.assertIn("the index is damaged", self.log.read_text())
