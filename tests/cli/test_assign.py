"""Saving a model, and placing new documents in it."""

import json
from pathlib import Path

from harness import LINES, CommandTest, groups


class Assign(CommandTest):
    def setUp(self):
        super().setUp()
        self.answer = self.cluster("--save-model", "model", stdin=LINES)

    def assign(self, *options, stdin):
        return json.loads(self.klynge("assign", "model", "--format=json", *options, stdin=stdin)[0])

    def test_a_new_document_joins_its_topic_or_none(self):
        answer = self.assign("-", stdin="solar panel warranty\nchess opening traps\n")
        found = [(c["labels"][0].lower(), c["documents"]) for c in answer["clusters"]]
        self.assertEqual(found, [("solar panel", [0])])
        self.assertEqual(answer["unassigned"], [1])

    def test_the_models_own_documents_go_back(self):
        self.assertEqual(groups(self.assign(stdin=LINES)), groups(self.answer))

    def test_format_1_reads_markup_and_russian_as_it_did(self):
        """The first release made the model, in which a tag and a Russian stop word are topics."""
        model = Path(__file__).parent.parent / "data/format-1-words.model"
        answer = self.klynge("assign", model, "--format=json", "-",
                             stdin="<blockquote>walnut</blockquote>\nкогда темно\n")[0]
        found = {c["labels"][0]: c["documents"] for c in json.loads(answer)["clusters"]}
        self.assertEqual(found, {"blockquote": [0], "когда": [1]})

    def test_a_batch_of_requests(self):
        self.assertEqual(groups(self.assign("--batch", stdin='["tax", "bicycle chain"]')), [[1]])

    def test_faults(self):
        self.assert_refused("assign needs MODEL", "assign", status=2)
        self.assert_refused("would replace", "assign", "model", "--output", "model", status=2)
        self.assert_refused("--batch", "cluster", "--batch", "--save-model", "new", status=2)
        self.assert_refused("half", "assign",
                            self.write("half", (self.folder / "model").read_bytes()[:40]))
