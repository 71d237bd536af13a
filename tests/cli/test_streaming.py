"""Input of several batches, progress, and runs that are cut short."""

import json
import resource
import signal
import subprocess
import time

from harness import KLYNGE, LINES, TEXTS, CommandTest, json_lines, labels, made_up_texts

BALLAST = "0" * 100_000  # 200 of these fill a batch


class Streaming(CommandTest):
    def test_a_file_gives_the_answer_of_a_pipe_which_is_held_whole(self):
        content = json_lines({"text": text * 3, "data": BALLAST} for text in made_up_texts(400))
        self.write("a.jsonl", content)
        self.assertEqual(self.klynge("cluster", "a.jsonl"), self.klynge("cluster", stdin=content))

    def test_a_field_proves_to_be_text_after_the_first_batch(self):
        early = [{"text": "ok", "remark": "walnut orchard", "data": BALLAST}] * 200
        late = [{"text": "ok", "remark": f"{text} {'again ' * (5 + i % 9)}"}
                for i in range(40) for text in TEXTS]
        self.write("a.jsonl", json_lines(early + late))
        answer = self.cluster("a.jsonl")
        self.assertIn("walnut orchard", labels(answer))
        self.assertEqual(answer, self.cluster("a.jsonl", "--fields=text,remark"))

    def test_a_request_names_its_fields_after_its_documents(self):
        documents = [{"title": "walnut orchard", "b": TEXTS[i % 9], "data": BALLAST}
                     for i in range(360)]
        self.write("a.json", json.dumps({"documents": documents, "parameters": {"fields": "b"}}))
        found = labels(self.cluster("a.json"))
        self.assertIn("solar panel", found)
        self.assertNotIn("walnut orchard", found)

    def test_output_that_is_being_written_is_no_source(self):
        self.write("a.jsonl", json_lines([{"text": "walnut", "data": BALLAST}] * 200))
        self.write("notes/b.txt", "orchard")
        self.klynge("extract", "a.jsonl", "notes", "--output=notes/out")
        written = (self.folder / "notes/out").read_text()
        (self.folder / "notes/out").unlink()
        self.assertEqual(written, self.klynge("extract", "a.jsonl", "notes")[0])

    def test_progress_names_the_stages(self):
        _, stages = self.klynge("cluster", "--progress", stdin=LINES)
        self.assertIn("klynge: reading words\n", stages)
        self.assertEqual(self.klynge("cluster", stdin=LINES)[1], "")

    def test_ctrl_c_leaves_the_old_file_and_no_other(self):
        self.write("out", "old")
        with subprocess.Popen([KLYNGE, "cluster", "--batch", "--output=out"], cwd=self.folder,
                              stdin=subprocess.PIPE,
                              preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
                              ) as run:
            run.stdin.write(json_lines([{"documents": TEXTS}]).encode())
            run.stdin.flush()
            while run.poll() is None and not list(self.folder.glob("*.part")):
                time.sleep(0.01)
            run.send_signal(signal.SIGINT)
            self.assertEqual(run.wait(), -signal.SIGINT)
        self.assertEqual([(path.name, path.read_text()) for path in self.folder.iterdir()],
                         [("out", "old")])

    def test_a_full_disk_leaves_no_file(self):
        def limit():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        done = subprocess.run([KLYNGE, "cluster", "--output=out"], input=LINES.encode(),
                              cwd=self.folder, capture_output=True, preexec_fn=limit)
        self.assertIn(b"out: cannot write", done.stderr)
        self.assertEqual((done.returncode, list(self.folder.iterdir())), (1, []))
