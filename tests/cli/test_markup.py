"""Markup within a field is neither clustered nor shown."""

import json

from harness import TEXTS, SearchTest, json_lines

FORM = '<p class="lead story">{}&nbsp;<em>{}</em></p><img src="lead-story.png">'
MARKED = [{"title": FORM.format(*text.split(" ", 1))} for text in TEXTS]
CLEAN = [{"title": text} for text in TEXTS]


class Markup(SearchTest):
    def test_the_answer_is_that_of_the_clean_text(self):
        for algorithm in ("auto", "stc"):
            self.assertEqual(self.cluster("--algorithm", algorithm, stdin=json_lines(MARKED)),
                             self.cluster("--algorithm", algorithm, stdin=json_lines(CLEAN)))

    def test_titles_are_shown_without_it_and_rows_come_back_with_it(self):
        self.assertNotIn("<", self.klynge("cluster", stdin=json_lines(MARKED))[0])
        self.assertEqual(self.records(stdin=json_lines(MARKED)), MARKED)
        page = self.klynge("cluster", "--format=html", stdin='["oak", "<b>ash</b>", "a < b"]')[0]
        self.assertIn('"plain":{"1":{"text":"ash"}}', page)

    def test_it_is_not_indexed(self):
        self.index(stdin=json.dumps([{"id": "a", "title": "<em>oak</em>", "text": "caf&eacute;"}]))
        hit, = self.search("--no-cluster", "café")["hits"]
        self.assertEqual((hit["title"], hit["snippet"]), ("oak", "café"))
        self.assertEqual(self.ids("em"), [])

    def test_what_a_page_shows_as_text_stays(self):
        name = self.write("a.html", "<title>&lt;b&gt;oak&lt;/b&gt;</title><p>&lt;br&gt; ash")
        self.assertIn("<b>oak</b>", self.klynge("cluster", name)[0])
        self.assertIn("<br> ash", self.klynge("extract", name)[0])
