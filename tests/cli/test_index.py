"""klynge index and klynge terms."""

import math
import os
import resource
import shutil
import signal
import subprocess
from pathlib import Path

from harness import KLYNGE, LINES, TEXTS, SearchTest, json_lines, labels

STORED = Path(__file__).parent.parent / "data"


class Updates(SearchTest):
    def test_running_again_adds_replaces_and_deletes(self):
        self.write("notes/a.txt", "an oak shelf")
        self.write("notes/b.txt", "an oak table")
        self.assertIn("2 added, 0 replaced, 0 unchanged", self.index("notes"))
        self.write("notes/b.txt", "an elm table")
        self.write("notes/c.txt", "an oak door")
        self.assertIn("1 added, 1 replaced, 1 unchanged", self.index("notes"))
        shutil.rmtree(self.folder / "notes")
        self.assertEqual(self.ids("oak"), ["notes/a.txt", "notes/c.txt"])
        notes = self.index("--delete", "notes/a.txt", "--delete", "nobody", stdin="an oak")
        self.assertIn("1 deleted", notes)
        self.assertIn('no document has the id "nobody"', notes)
        self.assertEqual(self.ids("an"), ["notes/b.txt", "notes/c.txt"])

    def test_ids_come_from_fields_urls_and_rows(self):
        self.index(self.write("a.csv", "id,text\n7,oak shelf kit\n"),
                   self.write("b.jsonl", json_lines([{"url": "http://a.example/", "text": "oak"}])),
                   self.write("c.txt", "elm\noak\n"))
        self.assertEqual(self.ids("oak"), ["7", "c.txt:2", "http://a.example/"])

    def test_each_source_keeps_its_own_title_and_address(self):
        nested = {"entry": {"title": "Oak", "url": "http://a.example/"}, "text": "an oak"}
        plain = {"title": "Elm", "link": "http://b.example/", "text": "an elm"}
        self.index(self.write("a.jsonl", json_lines([nested, plain])),
                   self.write("b.html", "<title>Ash</title><p>an ash"))
        self.assertEqual({(hit["id"], hit["title"]) for hit in self.search("an")["hits"]},
                         {("http://a.example/", "Oak"), ("http://b.example/", "Elm"),
                          ("b.html", "Ash")})

    def test_an_id_that_comes_twice_is_reported_and_both_are_kept(self):
        twice = json_lines([{"id": "x", "text": "oak shelf"}, {"id": "x", "text": "oak door"}])
        for _ in range(2):
            self.assertIn('a.jsonl:2: the id "x"', self.index(self.write("a.jsonl", twice)))
            self.assertEqual(self.ids("oak"), ["x", "x"])

    def test_rows_of_a_pipe_do_not_replace_those_of_an_earlier_one(self):
        for text in ("oak shelf\n", "oak door\n", "oak door\n"):
            self.index("-", stdin=text)
        self.assertEqual(len(self.ids("oak")), 2)

    def test_segments_merge_and_deleted_text_leaves_the_disk(self):
        for number in range(20):
            self.index("-", stdin=json_lines([{"id": f"{number}", "text": f"oak secret{number}x"}]))
        self.assertLess(len(os.listdir(self.folder / "index")), 8)
        self.index("--delete", "3", "--merge")
        stored = [file.read_bytes() for file in (self.folder / "index").iterdir()]
        self.assertEqual(len(stored), 2)
        self.assertNotIn(b"secret3x", b"".join(stored))
        self.assertEqual(len(self.ids("oak")), 19)

    def test_the_answer_does_not_depend_on_the_order_of_indexing(self):
        documents = [{"id": text, "text": "about " + text} for text in TEXTS]
        self.index("-", stdin=json_lines(documents))
        at_once = self.search("about", "--top", "7")
        shutil.rmtree(self.folder / "index")
        for document in [{"id": TEXTS[0], "text": "about nothing"}, *reversed(documents)]:
            self.index("-", stdin=json_lines([document]))
        self.assertEqual(self.search("about", "--top", "7"), at_once)

    def test_an_index_inside_its_source_is_not_read(self):
        self.write("a.txt", "oak")
        for _ in range(2):
            self.index(".")
        self.assertEqual(self.ids("oak"), ["./a.txt"])


class Safety(SearchTest):
    def test_another_folder_is_never_touched(self):
        self.write("work/000001.segment", "mine")
        self.assert_refused("not an index, and not empty", "index", "work", "-", stdin=LINES)
        self.assert_refused("not an index", "index", "work/000001.segment", "-", stdin=LINES)
        self.assert_refused("not an index", "search", "work", "oak")
        self.assert_refused("no such folder", "index", "absent", "--delete", "x")
        self.assertEqual([path.name for path in self.folder.rglob("*")], ["work", "000001.segment"])

    def test_bad_input_changes_nothing(self):
        bad = self.write("bad.jsonl", '{"text": "oak"}\n{"text": \n')
        self.assert_refused("bad.jsonl:2", "index", "index", bad)
        self.assertFalse((self.folder / "index").exists())
        self.index("-", stdin=LINES)
        self.assert_refused("bad.jsonl:2", "index", "index", self.write("good.txt", "oak"), bad)
        self.assertEqual(self.ids("oak"), [])

    def test_a_full_disk_is_reported(self):
        def limit_files():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))

        self.index("-", stdin=LINES)
        source = self.write("many.txt", "".join(f"solar {n}\n" for n in range(9999)))
        done = subprocess.run([KLYNGE, "index", "index", source], cwd=self.folder,
                              preexec_fn=limit_files, capture_output=True)
        self.assertEqual(done.returncode, 1)
        self.assertIn(b"cannot write", done.stderr)
        self.assertEqual(len(self.ids("solar")), 3)
        self.assertEqual(len(os.listdir(self.folder / "index")), 2)

    def test_damage_is_reported_and_not_written_over(self):
        self.index("-", stdin=LINES)
        self.assertIn("no damage", self.index("--check"))
        for name in ("000001.segment", "klynge.index"):
            file = self.folder / "index" / name
            whole = file.read_bytes()
            for damaged in (b"", whole[:-1], whole[:20] + b"?" + whole[21:]):
                file.write_bytes(damaged)
                for arguments in (["search", "index", "solar"], ["terms", "index"],
                                  ["index", "index", "--check"], ["index", "index", "-"]):
                    self.assert_refused(f"{name}: the index is damaged", *arguments, stdin="oak")
                self.assertEqual(file.read_bytes(), damaged)
            file.write_bytes(whole)
        (self.folder / "index/000001.segment").unlink()
        self.assert_refused("the file is missing", "search", "index", "solar")

    def test_output_never_replaces_a_file_of_the_index(self):
        self.index("-", stdin=LINES)
        self.assert_refused("would replace", "search", "index", "solar",
                            "--output", "index/klynge.index", status=2)


class StoredFormat(SearchTest):
    """The folder index-1 was written by the first release, and must never be written again."""

    def setUp(self):
        super().setUp()
        shutil.copytree(STORED / "index-1", self.folder / "index")

    def check_contents(self):
        self.assertEqual(self.search("row", "--no-cluster")["total"], 149)
        self.assertEqual(self.ids('"row 7" OR "row 8" OR "row 150"'),
                         ["rows.txt:150", "rows.txt:8"])
        self.assertEqual(self.ids("电池"), ["http://a.example/"])
        self.assertEqual(self.ids("menu"), [])
        hit = self.search('otters "STRASSE crème"', "--snippet-length", "40")["hits"][0]
        self.assertEqual(hit["title"], "River notes")
        self.assertEqual(hit["snippet"], "An otter crossed the Straße, crème on")
        self.assertEqual(hit["highlights"], [[3, 8], [21, 34]])

    def test_it_opens_and_can_be_updated(self):
        self.index("--check")
        self.check_contents()
        self.index("-", "--merge", stdin="something new")
        self.check_contents()

    def test_its_table_of_stems_is_still_true(self):
        """If this fails, the stemming has changed: raise KL_STEM_RULES."""
        words = "".join(f'{term["word"]}\n' for term in self.terms()["terms"])
        arguments = ("search", "index", "--batch", "--no-cluster", "--top=1")
        stored = self.klynge(*arguments, stdin=words)
        self.index("--merge")
        self.assertEqual(self.klynge(*arguments, stdin=words), stored)


class Terms(SearchTest):
    def setUp(self):
        super().setUp()
        self.index("-", stdin="".join(f"Bugle digest: {text}\n" for text in TEXTS[:7]) +
                   "".join(f"Home: {text}\n" for text in TEXTS[7:]))

    def test_words_come_with_frequency_and_idf(self):
        listed = self.terms("--top", "3")
        self.assertEqual(listed["documents"], 9)
        self.assertEqual([(term["word"], term["documents"]) for term in listed["terms"]],
                         [("bugle", 7), ("digest", 7), ("bicycle", 3)])
        self.assertAlmostEqual(listed["terms"][0]["idf"], math.log(10 / 7), places=5)
        self.assertEqual(self.klynge("terms", "index", "--top=1", "--format=csv")[0],
                         "word,documents,idf\nbugle,7,0.356675\n")
        self.assertEqual(self.klynge("terms", "index", "--top=1")[0].split(),
                         ["documents", "idf", "word", "7", "0.3567", "bugle"])
        self.assert_refused("--share takes", "terms", "index", "--share=2", status=2)

    def test_a_stop_list_keeps_words_out_of_labels_but_not_out_of_queries(self):
        self.klynge("terms", "index", "--stop-list", "--share=0.5", "--output=stop.txt")
        self.assertEqual((self.folder / "stop.txt").read_text(), "bugle\ndigest\n")
        self.assertIn("bicycle chain", labels(self.search("bugle OR home")))
        self.klynge("terms", "index", "--stop-list", "--top=3", "--output=stop.txt")
        answer = self.search("bugle OR home", "--stop-words=stop.txt")
        self.assertEqual(answer["total"], 9)
        self.assertEqual(labels(answer), {"solar panel", "sourdough bread", "chain"})
