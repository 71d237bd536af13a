"""Reading text files and folders."""

import json
import os

from harness import GROUPS, LINES, TEXTS, CommandTest, groups


class TextFiles(CommandTest):
    def test_a_line_is_a_document(self):
        for end in ("\n", "\r\n", "\r", "\n\n"):
            answer = self.cluster(self.write("a.txt", end.join(TEXTS)))
            self.assertEqual(groups(answer), GROUPS)
            self.assertNotIn("ids", answer)

    def test_prose_is_taken_for_neither_a_table_nor_json(self):
        for form in ("well, {}", "[PATCH] {}", "{}; see above"):
            lines = [form.format(text) for text in TEXTS]
            self.assertEqual(self.records(stdin="\n".join(lines)), [{"text": t} for t in lines])

    def test_several_files_give_ids_of_path_and_line(self):
        names = [self.write("a.txt", "oak\n\nash\n"), self.write("b.txt", "elm")]
        self.assertEqual(self.cluster(*names)["ids"], ["a.txt:1", "a.txt:3", "b.txt:1"])
        self.assertEqual(self.cluster("--split", "files", *names)["ids"], names)

    def test_a_stray_nul_is_still_text(self):
        self.assertEqual(groups(self.cluster(stdin=LINES.replace("fall", "fall\0"))), GROUPS)

    def test_a_detected_encoding_is_reported(self):
        name = self.write("a.txt", (LINES + "crème brûlée").encode("latin-1"))
        self.assertEqual(self.records(name)[-1], {"text": "crème brûlée"})
        self.assertIn("a.txt: not valid UTF-8, read as", self.klynge("cluster", name)[1])

    def test_what_cannot_be_read_is_an_error(self):
        self.assert_refused("gone.txt: cannot read: No such file", "cluster", "gone.txt")
        self.assert_refused("a.bin: this is not text", "cluster",
                            self.write("a.bin", bytes(range(256)) + bytes(64)))
        self.assert_refused("a.rtf: this format is not read", "cluster", self.write("a.rtf", "{"))


class Folders(CommandTest):
    def test_a_file_is_a_document_in_byte_order_of_the_paths(self):
        names = [f"in/{name}" for name in ("B", "a-b", "a.txt", "a/b", "c", "d", "e", "f", "é")]
        for name, text in reversed(list(zip(names, TEXTS))):
            self.write(name, text + "\n\n")
        answer = self.cluster("in")
        self.assertEqual(answer["ids"], names)
        self.assertEqual(groups(answer), GROUPS)

    def test_split_lines_and_tables_in_a_folder(self):
        self.write("in/a.txt", "oak\nash")
        self.write("in/b.csv", "id,text\nx,elm")
        self.write("in/c.json", '{"documents": ["fir"]}')
        self.assertEqual(self.cluster("--split", "lines", "in")["ids"],
                         ["in/a.txt:1", "in/a.txt:2", "x", "in/c.json:1"])

    def test_each_record_has_its_own_title_id_and_url(self):
        self.write("in/a.csv", "id,text,title,url\nx,about oak,Oak,http://a.org/")
        self.write("in/b.json", '[{"uid": "y", "body": "about ash", "headline": "Ash"}]')
        self.write("in/c.csv", "link,text\nhttp://c.org/,elm")
        self.write("in/d.txt", "fir")
        ids = ["x", "y", "http://c.org/", "in/d.txt"]
        self.assertEqual(self.cluster("in")["ids"], ids)
        self.assertEqual(self.cluster("--fields=body", "in")["ids"][:2], ids[:2])
        self.assertEqual([row["klynge_id"] for row in self.rows("in")], ids)
        self.assertIn("- Ash\n", self.klynge("cluster", "in")[0])
        pages = map(json.loads, self.klynge("extract", "--format=json", "in")[0].splitlines())
        self.assertEqual([page["title"] for page in pages], ["Oak", "Ash", "", ""])

    def test_many_files_on_many_threads(self):
        names = [self.write(f"in/{i:03}", TEXTS[i % 9]) for i in range(200)]
        self.assertEqual(self.records("--threads", "4", "in"),
                         [{"id": name, "text": TEXTS[i % 9]} for i, name in enumerate(names)])

    def test_unreadable_files_are_reported_and_counted(self):
        self.write("in/good.txt", "oak")
        self.write("in/half.jsonl", '{"text": "ash"}\n{"text"')
        self.write("in/.git/config", "hidden")
        os.mkfifo(self.folder / "in/pipe")
        os.symlink("nowhere", self.folder / "in/link")
        os.symlink(".", self.folder / "in/loop")
        self.assertEqual(self.cluster("in")["ids"], ["in/good.txt"])
        errors = self.klynge("cluster", "in")[1]
        for name in ("half.jsonl:2", ".git", "pipe", "link", "loop"):
            self.assertIn(f"skipped in/{name}: ", errors)
        self.assertIn("in: 5 of 6 files skipped", errors)

    def test_parts_of_pages_are_reported_together(self):
        for name in ("a.css", "b.html", "c.png"):
            self.write(f"in/{name}", "oak")
        self.assertEqual(self.cluster("in")["ids"], ["in/b.html"])
        self.assertIn("in: skipped as parts of pages (2): in/a.css, in/c.png",
                      self.klynge("cluster", "in")[1])
