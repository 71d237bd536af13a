"""klynge export, against a plain calculation of the same matrix."""

import math
import random
from collections import Counter

from harness import CommandTest, json_lines

WORDS = "plum oak kettle bridge harbour solar bread chain".split()


def plain_columns(texts):
    """For each text, its words' log-tf-idf at length 1."""
    counts = [Counter(word for word in text.split() if word in WORDS) for text in texts]
    spread = Counter(word for count in counts for word in count)
    for count in counts:
        weights = {word: (1 + math.log(n)) * math.log((1 + len(texts)) / spread[word])
                   for word, n in count.items()}
        length = math.hypot(*weights.values())
        yield {word: weight / length for word, weight in weights.items()}


class Export(CommandTest):
    def lines(self, name):
        return (self.folder / name).read_text().splitlines()

    def ccs_columns(self):
        words = self.lines("m_words")
        starts, rows = ([int(n) for n in self.lines(name)] for name in ("m_col_ccs", "m_row_ccs"))
        values = self.lines("m_tfn_nz")
        self.assertEqual(self.lines("m_dim"), [f"{len(words)} {len(starts) - 1} {len(values)}"])
        return [{words[rows[i]]: float(values[i]) for i in range(start, end)}
                for start, end in zip(starts, starts[1:])]

    def market_columns(self):
        banner, sizes, *cells = self.lines("m.mtx")
        self.assertEqual(banner, "%%MatrixMarket matrix coordinate real general")
        words = self.lines("m_words")
        count = len(self.lines("m_docs"))
        self.assertEqual(sizes, f"{len(words)} {count} {len(cells)}")
        columns = [{} for _ in range(count)]
        for row, column, value in map(str.split, cells):
            columns[int(column) - 1][words[int(row) - 1]] = float(value)
        return columns

    def test_both_matrices_equal_the_plain_one(self):
        chance = random.Random(3)
        texts = [" ".join(chance.choices(WORDS + ["the", "of"], k=n % 9)) for n in range(60)]
        self.write("a.jsonl", json_lines({"id": f"d{n}", "url": "http://example.org/plum/pie",
                                          "text": text} for n, text in enumerate(texts)))
        for name, read in (("ccs", self.ccs_columns), ("mtx", self.market_columns)):
            self.klynge("export", "a.jsonl", "--format", name, "--output", "m")
            self.assertEqual(self.lines("m_docs"), [f"d{n}" for n in range(60)])
            self.assertEqual(self.lines("m_words"), sorted(WORDS))
            for found, expected in zip(read(), plain_columns(texts), strict=True):
                self.assertEqual(list(found), sorted(expected))
                for word in found:
                    self.assertAlmostEqual(found[word], expected[word], places=6)

    def test_word_lists(self):
        documents = [{"id": "a\nb", "title": "Kettles", "text": "the kettle lid"}, {"text": "lid"}]
        out, _ = self.klynge("export", "--format=words", stdin=json_lines(documents))
        self.assertRegex(out, r"^docid a b\ntitle Kettles\n"
                              r"data kettle 1.09861\d* the 0 kettle 1.09861\d* lid 0.40546\d*\n\n"
                              r"docid <stdin>:2\ndata lid 0.40546\d*\n\n$")

    def test_parameters_apply(self):
        out, _ = self.klynge("export", "--format=mtx", "--set=kmeans.weighting=tf",
                             "--synonyms=sofa,couch", stdin="sofa couch sofa oak oak oak oak")
        cells = [line.split() for line in out.splitlines()[2:]]
        self.assertEqual([round(float(cell[2]), 5) for cell in cells], [0.8, 0.6])

    def test_texts_from_one_template_keep_their_numbers(self):
        self.klynge("export", "--output=m", stdin="".join(f"{' '.join(WORDS)} {n}\n" for n in "17"))
        self.assertEqual([min(column) for column in self.ccs_columns()], ["1", "7"])

    def test_the_hits_of_a_query(self):
        texts = ["plum oak", "plum plum kettle", "oak bread"]
        self.klynge("index", "idx", stdin=json_lines({"id": t, "text": t} for t in texts))
        self.klynge("export", "--index=idx", "plum", "--output=m")
        self.assertEqual(self.lines("m_docs"), [texts[1], texts[0]])
        self.assertEqual([list(column) for column in self.ccs_columns()],
                         [["kettle", "plum"], ["oak", "plum"]])
        out, _ = self.klynge("export", "--index=idx", "plum", "--format=words", "--top=1")
        self.assertRegex(out, r"^docid plum plum kettle\nsnippet plum plum kettle\ndata .*\n\n$")
        self.assert_refused("needs one QUERY", "export", "--index=idx", "--format=mtx", status=2)

    def test_no_documents(self):
        self.klynge("export", "--output=m", stdin="[]")
        self.assertEqual(self.ccs_columns(), [])

    def test_refusals(self):
        self.assert_refused("needs --output", "export", stdin="oak", status=2)
        self.assert_refused("would replace the input file m_docs", "export",
                            self.write("m_docs", "oak"), "--output=m", status=2)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["m_docs"])
