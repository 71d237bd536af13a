"""klynge-mpi gives the bytes of klynge, for any number of ranks, or one message."""

import gzip
import json
import os
import subprocess
import unittest

from harness import LINES, CommandTest, json_lines, made_up_texts, table

KLYNGE_MPI = os.environ.get("KLYNGE_MPI")
TEXTS = made_up_texts(900)
DOCUMENTS = json_lines({"id": f"d{i}", "text": text} for i, text in enumerate(TEXTS))


@unittest.skipUnless(KLYNGE_MPI, "built without MPI")
class Ranks(CommandTest):
    def mpiexec(self, ranks, *arguments, stdin="", apart=False):
        """With `apart`, all ranks but the first work in the folder "elsewhere"."""
        program = [KLYNGE_MPI, "cluster", *arguments]
        line = ["-n", str(ranks), *program]
        if apart:
            (self.folder / "elsewhere").mkdir(exist_ok=True)
            line = ["-n", "1", "-wdir", self.folder, *program, ":",
                    "-n", str(ranks - 1), "-wdir", self.folder / "elsewhere", *program]
        # MPI's own libraries leave memory behind.
        return subprocess.run(["mpiexec", *line], input=stdin.encode(), cwd=self.folder,
                              capture_output=True, timeout=120,
                              env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0"})

    def assert_same(self, *arguments, ranks=(3,), stdin="", apart=False):
        expected, _ = self.klynge("cluster", *arguments, stdin=stdin)
        for count in ranks:
            with self.subTest(ranks=count, arguments=arguments):
                done = self.mpiexec(count, *arguments, stdin=stdin, apart=apart)
                self.assertEqual(done.returncode, 0, done.stderr)
                self.assertEqual(done.stdout.decode(), expected)
        return expected

    def assert_one_message(self, message, *arguments, status=1):
        done = self.mpiexec(3, *arguments)
        self.assertEqual((done.returncode, done.stdout), (status, b""))
        self.assertEqual(done.stderr.decode().count("klynge: "), 1, done.stderr)
        self.assertIn(message, done.stderr.decode())

    def test_each_algorithm_on_1_2_3_and_5_ranks(self):
        self.write("a.jsonl", DOCUMENTS)
        for algorithm in "stc", "kmeans", "auto":
            out = self.assert_same("a.jsonl", "--format=json", f"--algorithm={algorithm}",
                                   ranks=(1, 2, 3, 5))
            self.assertGreater(len(json.loads(out)["clusters"]), 3)

    def test_samples_levels_and_leftovers(self):
        self.write("a.jsonl", DOCUMENTS)
        for algorithm in "stc", "kmeans", "auto":
            self.assert_same("a.jsonl", "--format=json", f"--algorithm={algorithm}", "--sample=500",
                             "--depth=2", "--assign-all", ranks=(2,))

    def test_more_ranks_than_documents(self):
        self.write("a.txt", "solar panel prices\nsolar panel roof\nrye bread\n")
        self.write("empty.txt", "")
        for algorithm in "stc", "kmeans", "auto":
            self.assert_same("a.txt", f"--algorithm={algorithm}", ranks=(5,))
        self.assert_same("empty.txt", "--format=csv")

    def test_a_phrase_that_each_rank_has_once(self):
        lines = [f"quiet harbour {word}" if i % 10 == 5 else word
                 for i, word in enumerate(f"{a}{b}zzo" for a in "bdfgk" for b in "aeioulmnrs")]
        self.write("a.txt", "\n".join(lines))
        self.assertIn("quiet harbour (5)", self.assert_same("a.txt", "--algorithm=stc",
                                                            ranks=(5,)).lower())

    def test_each_output_format(self):
        self.write("a.txt", "\r\n\r\n".join(TEXTS[:300]))
        self.write("b.jsonl", json_lines({"note": text, "n": 1} for text in TEXTS[300:600]))
        for name in "text", "json", "csv", "html":
            self.assert_same("a.txt", "b.jsonl", f"--format={name}")

    def test_sources_that_the_first_rank_deals_out(self):
        self.write("a.csv", table([("title", "year"), *((text, 1999) for text in TEXTS)]))
        self.write("a.jsonl.gz", gzip.compress(DOCUMENTS.encode()))
        self.write("late.txt", ("\n".join(TEXTS) + "\ncafé crème brûlée\n").encode("cp1252"))
        self.write("a.json", json.dumps({"documents": [{"a": t, "b": "x y z"} for t in TEXTS],
                                         "algorithm": "stc", "parameters": {"fields": "a"}}))
        for name in "a.csv", "a.jsonl.gz", "late.txt", "a.json":
            self.assert_same(name, "--format=csv")
        self.assert_same("-", stdin=LINES)

    def test_a_folder(self):
        for i, text in enumerate(TEXTS[:80]):
            self.write(f"notes/{i}.txt", text)
        self.write("notes/7.json", "{")
        self.assert_same("notes", "--format=csv")
        self.assertEqual(self.mpiexec(3, "notes").stderr.count(b"skipped notes/7.json"), 1)

    def test_only_the_first_rank_sees_the_files(self):
        self.write("a.jsonl", DOCUMENTS)
        self.write("stop.txt", TEXTS[0].replace(" ", "\n"))
        self.assert_same("a.jsonl", "--stop-words=stop.txt", apart=True)
        self.write("elsewhere/a.jsonl", DOCUMENTS[::-1])
        self.assert_same("a.jsonl", "--format=json", apart=True)

    def test_output_file(self):
        self.write("a.jsonl", DOCUMENTS)
        self.assertEqual(self.mpiexec(2, "a.jsonl", "--format=csv", "--output=out").returncode, 0)
        self.assertEqual((self.folder / "out").read_bytes().decode(),
                         self.klynge("cluster", "a.jsonl", "--format=csv")[0])

    def test_a_fault_anywhere_gives_one_message(self):
        self.write("a.jsonl", DOCUMENTS)
        self.write("bad.jsonl", DOCUMENTS + "{oops}\n" + DOCUMENTS + "{oops}\n")
        self.write("bad.jsonl.gz", gzip.compress(DOCUMENTS.encode())[:-40])
        self.assert_one_message("bad.jsonl:901:", "bad.jsonl", "--output=out")
        self.assert_one_message("cut short", "bad.jsonl.gz")
        self.assert_one_message("missing.txt: cannot read", "a.jsonl", "missing.txt")
        self.assert_one_message("missing.txt: cannot read", "a.jsonl", "--stop-words=missing.txt")
        self.assert_one_message("no/out: cannot write", "a.jsonl", "--format=csv",
                                "--output=no/out")
        self.assert_one_message("only auto, stc and kmeans", "a.jsonl", "--algorithm=lingo",
                                status=2)
        self.assert_one_message("unknown option --batch", "a.jsonl", "--batch", status=2)
        self.assertEqual(list(self.folder.glob("out*")), [])
