import json
import pickle

import klynge
from harness import TEXTS, SearchTest
from support import MERCURY, MERCURY_FILE, shape


class Index(SearchTest):
    def setUp(self):
        super().setUp()
        self.path = self.folder / "index"

    def add(self, documents):
        with klynge.IndexWriter(self.path) as writer:
            return writer.add(documents)

    def test_it_writes_and_searches_as_the_command_does(self):
        self.assertEqual(self.add(MERCURY), (100, 0, 0))
        self.assertIn("100 unchanged", self.index(str(MERCURY_FILE)))
        self.assertEqual(self.add(MERCURY_FILE), (0, 0, 100))
        found = klynge.Index(self.path).search("mercury", top=80, snippet_length=90, depth=2)
        answer = self.search("mercury", "--top=80", "--snippet-length=90", "--depth=2")
        self.assertEqual(shape(found.clusters), shape(answer["clusters"]))
        self.assertEqual(found.total, answer["total"])
        for name in ("id", "url", "title", "snippet", "highlights"):
            self.assertEqual(json.dumps([getattr(hit, name) for hit in found.hits]),
                             json.dumps([hit[name] for hit in answer["hits"]]))
        self.assertEqual(pickle.loads(pickle.dumps(found)), found)

    def test_texts_without_ids_never_replace_one_another(self):
        self.assertEqual([self.add(TEXTS[:4]), self.add(TEXTS[3:])], [(4, 0, 0), (5, 0, 1)])

    def test_changes_show_at_a_commit_and_not_without_one(self):
        self.add([{"id": 7, "text": "crème brûlée"}])
        index = pickle.loads(pickle.dumps(klynge.Index(self.path)))
        with self.assertRaises(KeyError), klynge.IndexWriter(self.path) as writer:
            self.assertEqual(writer.delete(7), 1)
            raise KeyError
        found = index.search("brûlée", cluster=False)
        self.assertEqual([hit.snippet[slice(*hit.highlights[0])] for hit in found.hits], ["brûlée"])
        self.assertIn("crème brûlée", found._repr_html_())
        self.assertEqual(self.add([{"id": 7, "text": "plum jam"}]), (0, 1, 0))
        self.assertEqual([term.word for term in index.terms()], ["jam", "plum"])
        index.check()

    def test_a_repeated_id_is_a_warning(self):
        with self.assertWarnsRegex(klynge.InputWarning, "both are kept"):
            self.assertEqual(self.add({"id": "a", "text": text} for text in TEXTS[:2]).added, 2)

    def test_failures(self):
        self.assertRaises(FileNotFoundError, klynge.Index, self.path)
        self.assertRaises(klynge.ParameterError, klynge.IndexWriter, self.path, language="elvish")
        with klynge.IndexWriter(self.path) as writer:
            self.assertRaises(klynge.Error, klynge.IndexWriter, self.path)
        self.assertRaisesRegex(klynge.Error, "closed", writer.add, TEXTS)
        self.assertRaises(klynge.InputError, klynge.Index(self.path).search, "")
        self.assertRaises(klynge.ParameterError, klynge.Index(self.path).search, "a", top=0)
