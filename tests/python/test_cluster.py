import collections
import dataclasses
import json
import pickle
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import klynge
from harness import GROUPS, LINES, TEXTS, CommandTest
from office import docx, paragraph
from support import MERCURY, MERCURY_FILE, groups, shape


class Documents(CommandTest):
    def test_every_algorithm_answers_as_the_command_does(self):
        algorithms = next(p["choices"] for p in klynge.parameters() if p["name"] == "algorithm")
        self.assertIn("lingo", algorithms)
        for algorithm in algorithms:
            result = klynge.cluster(MERCURY, query="mercury", algorithm=algorithm, depth=2)
            answer = self.cluster(str(MERCURY_FILE), "--algorithm", algorithm, "--depth=2")
            self.assertEqual(shape(result.clusters), shape(answer["clusters"]))
            self.assertEqual((result.unassigned, result.ids), (answer["unassigned"], answer["ids"]))

    def test_nested_values_lists_and_markup_are_read_as_their_json(self):
        documents = [{"id": i, "post": {"body": [f"<p class='x'>{text}</p>", None]}, "score": i / 3,
                      "tags": ["common tag words"], "seen": i > 4} for i, text in enumerate(TEXTS)]
        result, answer = klynge.cluster(documents), self.cluster(stdin=json.dumps(documents))
        self.assertEqual(shape(result.clusters), shape(answer["clusters"]))
        self.assertEqual((result.fields, result.ids), (["post.body"], answer["ids"]))

    def test_other_kinds_of_document(self):
        Row = collections.namedtuple("Row", "id text")
        Post = dataclasses.make_dataclass("Post", ["text"])
        for make in (str.encode, lambda text: Row("a b", text), Post, lambda text: (text,),
                     lambda text: collections.UserDict(text=text), lambda text: text + " \ud83d"):
            self.assertEqual(groups(klynge.cluster(map(make, TEXTS))), GROUPS)

    def test_missing_documents_keep_their_positions(self):
        result = klynge.cluster(TEXTS + [None, float("nan"), "", {}])
        self.assertEqual((groups(result), result.unassigned), (GROUPS, [9, 10, 11, 12]))
        self.assertEqual(result.assignments()[9:], [-1] * 4)
        self.assertEqual(klynge.cluster([]).clusters, [])

    def test_a_path_is_read_as_by_the_command_and_keywords_outrank_its_request(self):
        for query in ({}, {"query": "planet"}):
            self.assertEqual(klynge.cluster(MERCURY_FILE, **query),
                             klynge.cluster(MERCURY, **{"query": "mercury", **query}))

    def test_a_path_takes_the_readers_options(self):
        path = self.folder / "a.csv"
        path.write_text("".join(f"{i}!{text}\n" for i, text in enumerate(TEXTS)), "cp500")
        reading = {"separator": "!", "header": False, "encoding": "ibm500"}
        model, result = klynge.Model.fit(path, **reading)
        self.assertEqual((groups(result), groups(model.assign(path, **reading))), (GROUPS, GROUPS))
        with klynge.IndexWriter(self.folder / "index") as writer:
            self.assertEqual(writer.add(path, **reading).added, len(TEXTS))
            with self.assertRaisesRegex(klynge.ParameterError, "colour"):
                writer.add(path, colour=1)

    def test_a_lone_word_document_is_split_as_by_the_command(self):
        path = self.folder / self.write("a.docx", docx("".join(map(paragraph, TEXTS))))
        self.assertEqual(groups(klynge.cluster(path)), GROUPS)

    def test_titles_are_shown_without_markup(self):
        result = klynge.cluster(f"<p class='x'>{text}</p>" for text in TEXTS)
        self.assertEqual({t for cluster in result.clusters for t in cluster.titles}, set(TEXTS))

    def test_a_skipped_file_is_a_warning(self):
        self.write("a.txt", LINES)
        self.write("b.json", "[{")
        with self.assertWarnsRegex(klynge.InputWarning, "b.json"):
            klynge.cluster(self.folder)

    def test_parameters_hold_for_one_call(self):
        banned = klynge.cluster(TEXTS, ban=["* solar *"], auto={"resolution": 1}, assign_all=True)
        self.assertNotIn("solar", " ".join(c.label for c in banned.clusters).lower())
        self.assertIn("solar", " ".join(c.label for c in klynge.cluster(TEXTS).clusters).lower())

    def test_fields_can_be_named_commas_and_all(self):
        documents = [{"Why, then?": text, "text": "the same"} for text in TEXTS]
        self.assertEqual(groups(klynge.cluster(documents, fields=["Why, then?"])), GROUPS)

    def test_the_dendrogram(self):
        result = klynge.cluster(TEXTS, algorithm="agglomerative",
                                agglomerative={"dendrogram": True})
        self.assertEqual((len(result.merges), result.merges[-1][3]), (8, 9))


class Failures(CommandTest):
    def test_each_has_its_exception(self):
        endless = []
        endless.append(endless)
        for error, message, documents, parameters in (
            (TypeError, "not one string", "survey.csv", {}),
            (TypeError, "not one dict", {"documents": TEXTS}, {}),
            (TypeError, "document 1 is of type object", ["a", object()], {}),
            (TypeError, "not iterable", 5, {}),
            (ZeroDivisionError, "", (1 / 0 for _ in "a"), {}),
            (UnicodeDecodeError, "", [b"caf\xe9"], {}),
            (FileNotFoundError, "absent", Path("absent"), {}),
            (klynge.LimitError, "nested", [endless], {}),
            (klynge.InputError, r"fields=.*price", [{"price": 3}], {}),
            (klynge.ParameterError, "colour", TEXTS, {"colour": 1}),
            (klynge.ParameterError, "depth", TEXTS, {"depth": 99}),
            (klynge.ParameterError, "one value", TEXTS, {"depth": [1]}),
            (klynge.ParameterError, "object", TEXTS, {"depth": object()}),
            (klynge.ParameterError, "separator.*Path", TEXTS, {"separator": ";"}),
            (klynge.ParameterError, "^separator=... takes", MERCURY_FILE, {"separator": ";;"}),
            (klynge.ParameterError, "body", TEXTS, {"fields": ["body"]}),
        ):
            with self.subTest(message), self.assertRaisesRegex(error, message):
                klynge.cluster(documents, **parameters)
        self.assertEqual(groups(klynge.cluster(TEXTS)), GROUPS)


class Results(CommandTest):
    def test_a_result_can_be_pickled(self):
        result = klynge.cluster(MERCURY, depth=2)
        self.assertEqual(pickle.loads(pickle.dumps(result)), result)

    def test_text_stays_text_in_a_notebook_and_a_terminal(self):
        result = klynge.cluster(TEXTS)
        hostile = "<script>x</script> &amp; \x1b[2J"
        result.clusters[0].labels[0] = result.clusters[1].titles[0] = hostile
        page, tags, texts = HTMLParser(), set(), []
        page.handle_starttag = lambda tag, _: tags.add(tag)
        page.handle_data = texts.append
        page.feed(result._repr_html_())
        self.assertEqual(tags, {"div", "p", "b", "details", "summary"})
        self.assertLessEqual({hostile, f"{hostile} (3)"}, set(texts))
        self.assertNotIn("\x1b", repr(result))
        self.assertIn("9 documents, 3 topics", repr(result))

    def test_the_import_needs_no_other_package(self):
        subprocess.run([sys.executable, "-S", "-c", "import klynge; klynge.cluster([(b'a',)])"],
                       check=True)


class Models(CommandTest):
    NEW = ["solar panel warranty", "chess opening traps"]

    def check(self, model):
        result = model.assign(self.NEW)
        self.assertEqual(([c.label.lower() for c in result.clusters], result.unassigned),
                         (["solar panel"], [1]))

    def test_a_model_passes_through_pickle_and_files_to_and_from_the_command(self):
        model, result = klynge.Model.fit(TEXTS)
        self.assertEqual(result, klynge.cluster(TEXTS))
        self.check(pickle.loads(pickle.dumps(model)))
        model.save(self.folder / "ours")
        self.cluster("--save-model", "theirs", stdin=LINES)
        self.assertEqual((self.folder / "ours").read_bytes(), (self.folder / "theirs").read_bytes())
        self.check(klynge.Model.load(self.folder / "theirs"))

    def test_new_rows_are_read_by_the_fields_of_the_fit(self):
        model, _ = klynge.Model.fit([{"remark": text, "shop": "Oslo"} for text in TEXTS])
        row = {"remark": "solar", "shop": "the sourdough bread and bicycle chain shop"}
        self.assertEqual(model.assign([row]).fields, ["remark"])
        self.check(model)

    def test_bad_files(self):
        with self.assertRaisesRegex(klynge.DamagedError, "not a klynge model"):
            klynge.Model.load(self.folder / self.write("other", LINES))
        with self.assertRaisesRegex(OSError, "cannot write"):
            klynge.Model.fit(TEXTS)[0].save(self.folder / "no/folder")
