"""klynge search."""

import csv
import io
import json

from harness import TEXTS, SearchTest, json_lines, labels

TOPICS = {"solar panel", "sourdough bread", "bicycle chain"}
PROSE = "The people of the town walk to the river in the morning and come home at night. " * 3


def highlighted(hit):
    return [hit["snippet"][start:end] for start, end in hit["highlights"]]


class Answers(SearchTest):
    def setUp(self):
        super().setUp()
        self.index("-", stdin=json_lines(
            {"id": f"{n}", "url": f"http://example.org/{n}", "title": "Notes", "text": text}
            for n, text in enumerate(TEXTS)))

    def test_clusters_hold_positions_in_the_hits(self):
        answer = self.search("note")
        self.assertEqual(labels(answer), TOPICS)
        for cluster in answer["clusters"]:
            for position in cluster["documents"]:
                self.assertIn(cluster["labels"][0].lower(), answer["hits"][position]["snippet"])
        self.assertNotIn("ms", answer)

    def test_every_algorithm_clusters_hits(self):
        for algorithm in ("stc", "lingo", "shoc", "kmeans", "bisecting", "agglomerative"):
            self.assertTrue(self.search("notes", "--algorithm", algorithm)["clusters"])

    def test_a_hit_has_its_fields(self):
        answer = self.search("panels", "roof", "--no-cluster", "--timings")
        hit = answer["hits"][0]
        self.assertGreater(hit.pop("score"), 0)
        self.assertEqual(hit, {"id": "2", "url": "http://example.org/2", "title": "Notes",
                               "snippet": TEXTS[2], "highlights": [[6, 11], [12, 16]]})
        self.assertEqual((answer["total"], answer["clusters"]), (1, []))
        self.assertIn("ms", answer)

    def test_options_choose_the_hits(self):
        answer = self.search("solar", "--top", "2")
        self.assertEqual((answer["total"], len(answer["hits"])), (3, 2))
        self.assertEqual(self.ids("roof starter"), [])
        self.assertEqual(self.ids("roof starter gauge -chain", "--match=any"), ["2", "3"])
        self.assertEqual(self.ids("panels", "--stemmer=none"), [])
        self.assertEqual(self.ids("kept", "--stemmer=wordnet"), ["6"])
        best = self.search("notes " + TEXTS[0], "--ranking=cosine")["hits"][0]
        self.assertAlmostEqual(best["score"], 1, places=5)

    def test_text_csv_and_page(self):
        self.assertEqual(self.klynge("search", "index", "roof")[0],
                         f"1. Notes\n   http://example.org/2\n   {TEXTS[2]}\n\n1 hit\n")
        self.assertEqual(self.klynge("search", "index", "zebra")[0], "0 hits\n")
        self.assertIn("9 hits, 3 topics", self.klynge("search", "index", "notes")[0])
        out, _ = self.klynge("search", "index", "notes", "--format=csv")
        rows = list(csv.DictReader(io.StringIO(out)))
        self.assertEqual(list(rows[0])[:6], ["id", "url", "title", "snippet", "score", "topic"])
        self.assertEqual({row["topic"].lower() for row in rows}, TOPICS)
        self.assertIn('"total":9', self.klynge("search", "index", "notes", "--format=html")[0])

    def test_a_batch_takes_queries_and_requests(self):
        lines = 'solar\n\n{"query": "solar", "parameters": {"top": 1}}\n{bread\n'
        out, _ = self.klynge("search", "index", "--batch", "--top=2", stdin=lines)
        self.assertEqual([len(json.loads(line)["hits"]) for line in out.splitlines()], [2, 1, 2])

    def test_the_clusters_can_be_saved(self):
        self.search("notes", "--save-model=model")
        self.assertIn("olar", self.klynge("assign", "model", stdin="solar panel warranty")[0])

    def test_faults_get_a_message(self):
        self.assert_refused("the query has no words", "search", "index", '"')
        self.assert_refused("search needs DIR QUERY", "search", "index", status=2)
        self.assert_refused("from 1 to 1000000", "search", "index", "a", "--top=0", status=2)
        self.assert_refused("--text takes", "search", "index", "a", "--text=all", status=2)


class Languages(SearchTest):
    def test_the_language_of_the_index_stems_the_query(self):
        self.index(self.write("a.txt", "die Häuser und der Garten\nein Haus mit der Tür\n"))
        self.assertEqual(self.ids("Haus"), ["a.txt:1", "a.txt:2"])
        self.assertEqual(self.ids("Haus", "--language=en"), ["a.txt:2"])
        self.index("a.txt", "--language=en")
        self.assertEqual(self.ids("Haus"), ["a.txt:2"])


class Pages(SearchTest):
    def test_character_sets_match_one_query(self):
        page = '<meta charset="iso-8859-1"><p>crème brûlée “fresh”'
        self.index(self.write("a.html", page.encode("cp1252")),
                   self.write("b.html", page.encode("utf-8-sig")))
        hits = self.search("crème")["hits"]
        self.assertEqual([hit["snippet"] for hit in hits], ["crème brûlée “fresh”"] * 2)

    def test_every_snippet_length_is_valid_and_highlights_the_word(self):
        self.index(self.write(
            "a.html", "<p>İnce ẞtraße ёжик &quot;needle&quot; &lt;b&gt; 🦔 конец</p>"))
        text = 'İnce ẞtraße ёжик "needle" <b> 🦔 конец'
        requests = json_lines({"query": "needle", "parameters": {"snippet-length": length}}
                              for length in range(1, 81))
        out, _ = self.klynge("search", "index", "--batch", stdin=requests)
        for length, line in zip(range(1, 81), out.splitlines(), strict=True):
            hit = json.loads(line)["hits"][0]
            self.assertIn(hit["snippet"], text)
            self.assertIn(len(hit["snippet"]), range(1, length + 1))
            self.assertEqual(highlighted(hit), ["needle"] if length >= 6 else [])
        self.assertEqual(hit["snippet"], text)
        page, _ = self.klynge("search", "index", "needle", "--format=html")
        self.assertIn(r'\"needle\" \u003cb> ', page)

    def test_no_phrase_crosses_a_block(self):
        self.index(self.write("a.html", "<p>ripe plum</p><p>jam pre<b>serve</b></p>"))
        self.assertEqual(self.ids('"jam preserve" plum'), ["a.html"])
        self.assertEqual(self.ids('"plum jam"'), [])

    def test_a_snippet_avoids_link_text(self):
        self.index(self.write("a.html", f"<p><a href=/>Otter facts and more</a>. {PROSE}"
                                        f"<p>An otter sleeps here. {PROSE}"))
        hit = self.search("otter", "--snippet-length=21")["hits"][0]
        self.assertEqual(hit["snippet"], "An otter sleeps here.")

    def write_site(self):
        for number, text in enumerate(TEXTS):
            menu = ("garden shop", "music club", "chess news")[number // 3]
            prose = PROSE if number in (0, 4) else ""
            self.write(f"site/{number}.html", f"<title>Notes</title><nav><a href=/>{menu}</a></nav>"
                                              f"<main><p>{prose}<p>{text}.</main>")

    def test_the_main_text_is_searched_and_all_text_is_kept(self):
        self.write_site()
        self.index("site")
        self.assertEqual(self.ids("chess"), [])

        def found(text):
            return " ".join(labels(self.search("notes", "--algorithm=stc", "--text", text)))

        self.assertIn("solar panel", found("main"))
        self.assertNotIn("chess", found("main"))
        self.assertIn("chess news", found("full"))
        self.assertNotIn("solar", found("paragraphs"))
        self.assertIn("town", found("paragraphs"))

    def test_other_text_can_be_searched(self):
        self.write_site()
        for text, counts in (("full", [3, 3, 2]), ("paragraphs", [0, 0, 2]), ("main", [0, 3, 2])):
            self.index("site", "--text", text)
            self.assertEqual([len(self.ids(word)) for word in ("chess", "solar", "town")], counts)
