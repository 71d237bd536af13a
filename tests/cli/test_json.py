"""Reading JSON, JSON Lines and gzip."""

import gzip
import json

from harness import GROUPS, TEXTS, CommandTest, groups, json_lines, labels

DOCUMENTS = [{"text": text} for text in TEXTS]
MANY = [{"id": str(i), "text": f"{TEXTS[i % 9]} {i}"} for i in range(12000)]


class Shapes(CommandTest):
    def test_every_shape_gives_the_same_answer(self):
        expected = self.cluster(stdin=json.dumps(DOCUMENTS))
        self.assertEqual(groups(expected), GROUPS)
        shapes = {
            "request": json.dumps({"documents": DOCUMENTS, "query": ""}),
            "indented": json.dumps({"documents": DOCUMENTS}, indent=2),
            "strings": json.dumps(TEXTS),
            "lines": json_lines(DOCUMENTS),
            "spaced lines": "\n" + json_lines(DOCUMENTS).replace("\n", "\r\n\r\n"),
            "objects in a row": "".join(json.dumps(d, indent=1) for d in DOCUMENTS),
            "signature": "\ufeff" + json_lines(DOCUMENTS),
            "utf-16": json_lines(DOCUMENTS).encode("utf-16"),
            "gzip": gzip.compress(json_lines(DOCUMENTS).encode()),
            "gzip members": b"".join(gzip.compress(json_lines([d]).encode()) for d in DOCUMENTS),
        }
        for name, content in shapes.items():
            with self.subTest(name):
                self.assertEqual(self.cluster("-", stdin=content), expected)
                self.assertEqual(self.cluster(self.write("A.JSON", content)), expected)

    def test_nested_members_and_lists_become_fields(self):
        document = {"text": "a", "user": {"age": 7}, "tags": ["x", "y"], "price": 1.5, "no": None}
        self.assertEqual(self.records(stdin=json.dumps([document])),
                         [{"text": "a", "user.age": "7", "tags": "x; y", "price": "1.5", "no": ""}])

    def test_many_lines_keep_their_order_on_any_number_of_threads(self):
        name = self.write("many.jsonl.gz", gzip.compress(json_lines(MANY).encode()))
        for threads in ("1", "5"):
            self.assertEqual(self.records("--threads", threads, name), MANY)

    def test_an_array_or_request_may_span_many_blocks(self):
        documents = [{"id": d["id"], "text": d["text"] + ', "é",\\ 🦔, z' * 3} for d in MANY]
        for content in (json.dumps(documents), json.dumps({"documents": documents}, indent=1)):
            self.assertEqual(self.records(self.write("a.json", content)), documents)
        broken = "\n" + json.dumps(documents)[:-1] + "}"
        self.assert_refused(f"a.json:2: invalid JSON: ',' or ']' expected (byte {len(broken) - 1} ",
                            "cluster", self.write("a.json", broken))

    def test_an_id_is_the_same_number_with_a_zero_fraction(self):
        documents = '[{"id": 1.0, "text": "a"}, {"id": 1.5}, {"id": "2.0"}]'
        self.assertEqual(self.cluster(stdin=documents)["ids"], ["1", "1.5", "2.0"])

    def test_no_documents_or_blank_ones_give_no_clusters(self):
        self.assertEqual(self.cluster(stdin="[]"), {"clusters": [], "unassigned": []})
        self.assertEqual(self.cluster(stdin='[{}, {"text":""}, {"text":[]}]'),
                         {"clusters": [], "unassigned": [0, 1, 2]})
        self.assertIn("holds no documents", self.klynge("cluster", stdin="")[1])

    def test_documents_without_words_stay_unassigned(self):
        answer = self.cluster(stdin=json.dumps([*TEXTS, "", "the of and", "?!"]))
        self.assertEqual(groups(answer), GROUPS)
        self.assertEqual(answer["unassigned"], [9, 10, 11])

    def test_no_phrase_spans_two_values(self):
        texts = [["green", "tea kettle"], ["green", "tea kettle lid"], "oak shelf", ["oak shelf"]]
        answer = self.cluster(stdin=json_lines({"text": text} for text in texts))
        found = {c["labels"][0].lower(): sorted(c["documents"]) for c in answer["clusters"]}
        self.assertEqual(found, {"tea kettle": [0, 1], "oak shelf": [2, 3]})
        self.assertFalse([label for label in labels(answer) if "green tea" in label])


class Wrappers(CommandTest):
    def test_an_object_that_holds_the_documents_gives_them(self):
        records = [{"id": str(i), "text": text} for i, text in enumerate(TEXTS)]
        rows = [list(record.values()) for record in records]
        wrappers = {
            "a service's page": {"count": 9, "results": records, "links": [{"rel": "next"}]},
            "a nested one": {"data": {"items": records}},
            "pandas by columns": {name: {each["id"]: each[name] for each in records}
                                  for name in records[0]},
            "pandas, split": {"columns": ["id", "text"], "index": [0], "data": rows},
            "ES|QL": {"columns": [{"name": "id"}, {"name": "text"}], "values": rows},
        }
        for name, wrapper in wrappers.items():
            with self.subTest(name):
                self.assertEqual(self.records(stdin=json.dumps(wrapper)), records)

    def test_an_object_with_text_of_its_own_is_a_document(self):
        post = {"title": "oak", "comments": [{"text": "ash"}, {"text": "elm"}]}
        self.assertEqual(self.records(stdin=json.dumps(post)),
                         [{"title": "oak", "comments.text": "ash; elm"}])

    def test_names_as_programs_write_them(self):
        texts = ["title_t", "Say what happened the last time"]
        others = ["userName", "Full Name", "Billing address", "productCategory", "author_s"]
        record = {"_id": {"$oid": "a7"}, "url_s": "x", **dict.fromkeys(texts + others, "a b c d")}
        page = self.klynge("cluster", "--format=html", stdin=json.dumps([record]))[0]
        self.assertIn('"fields":{"id":"_id.$oid","url":"url_s","title":"title_t","text":'
                      + json.dumps(texts, separators=",:"), page)


class Faults(CommandTest):
    def test_errors_name_file_line_and_cause(self):
        faults = {
            '[\n"a",\n{"text": }]': "a.json:3: invalid JSON: unexpected character (byte 10",
            '[\n{"text": "a"}\n{"text": "b"}]': "a.json:3: invalid JSON: ',' or ']' expected",
            '[{"text": "a"},\n7]': "a.json:2: invalid JSON: a document",
            '{"text": "a"}\n{"text": "b\n{"text": "c"}\n': "a.json:2: invalid JSON: it ends",
            '{"documents": [\n"a"': "a.json:2: invalid JSON: it ends too early",
            '{"documents": 3}': 'a.json:1: "documents" must be an array',
            '{"birds": [{"text": "a"}]}': 'if "birds" holds them',
            '{"items": [{"text": "a"}], "results": [{}]}': 'there is no "documents"',
            '{"items": [{"text": "a"}, 7]}': "a.json:2: a document must be an object",
            '{"columns": ["text"], "data": [["a"], []]}': "a.json:2: expected a row of 1 values",
            '{"documents": []}\n{"documents": []}': "a.json:2: a second request; --batch",
            '[{"a":' + "[" * 100000: "a.json:1: JSON nested more than 64 deep",
            json.dumps([{str(i): "" for i in range(10001)}]): "more than 10000 different fields",
        }
        for content, message in faults.items():
            with self.subTest(message):
                self.assert_refused(message, "cluster", self.write("a.json", content))

    def test_the_first_bad_line_is_named_on_any_number_of_threads(self):
        name = self.write("a.jsonl", (json_lines(MANY) + "oops\n") * 3)
        for threads in ("1", "5"):
            self.assert_refused("a.jsonl:12001: ", "cluster", "--threads", threads, name)

    def test_damaged_gzip_is_refused(self):
        packed = gzip.compress(json_lines(DOCUMENTS).encode())
        self.assert_refused("cut short", "cluster", self.write("a.gz", packed[:-3]))
        wrong_sum = packed[:-8] + bytes(4) + packed[-4:]
        self.assert_refused("damaged", "cluster", self.write("a.gz", wrong_sum))

    def test_a_gzip_bomb_is_refused(self):
        bomb = gzip.compress(b" " * 2**20) * 4000
        self.assert_refused("expands more than 200 times", "cluster", self.write("a.gz", bomb))
