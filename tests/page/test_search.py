"""Searches, in a file and on the server."""

from selenium.webdriver.common.keys import Keys

from browser import CASE_17, CASE_17_TEXT, ServedPageTest
from harness import TEXTS, json_lines


class SearchTest(ServedPageTest):
    def setUp(self):
        super().setUp()
        guides = [{"id": str(i), "text": f"guides: {text}"} for i, text in enumerate(TEXTS)]
        self.klynge("index", "index", self.write("guides.jsonl", json_lines(guides)),
                    self.write("needle.html", CASE_17))

    def assert_case_17(self):
        self.expect("#list mark", "needle")
        self.assertIn(CASE_17_TEXT, self.find("#list").text)
        self.assertEqual(self.count("#list b"), 0)

    def test_case_17_in_a_file(self):
        self.show("search", "index", "needle")
        self.expect("#title", "needle")
        self.assert_case_17()

    def test_case_17_on_the_server_at_every_snippet_length(self):
        self.visit_server("--index", "index")
        self.type("#query", "needle", Keys.ENTER)
        self.assert_case_17()
        self.click("#show-options")
        for length in range(1, 81):
            hit, = self.ask(f"/api/search?query=needle&snippet-length={length}").json["hits"]
            self.type("[name=snippet-length]", str(length), Keys.ENTER)
            self.await_answer()
            self.assertIn(hit["snippet"], self.texts("#list")[0])
            self.expect("#list mark", *["needle"] * ("needle" in hit["snippet"]))

    def test_a_topic_narrows_the_search_and_back_undoes_it(self):
        self.visit_server("--index", "index")
        self.press("s", "guide OR chess", Keys.ENTER)
        self.click("#tree .label", "solar panel")
        self.expect("mark.query", *["guides"] * 3)
        self.click(".narrow")
        self.expect("#title", '(guide OR chess) "solar panel"')
        self.assertEqual(len(self.listed()), 3)
        self.driver.back()
        self.expect("#title", "guide OR chess")
        self.expect("#topic-label", "solar panel")

    def test_narrowing_also_narrows_where_any_word_is_enough(self):
        self.visit_server("--index", "index")
        self.visit(self.driver.current_url + "#q=solar+bread&set.match=any&topic=1")
        self.find(".narrow")
        members = self.texts("#list .source")
        self.click(".narrow")
        self.wait(lambda: self.texts("#title")[0].startswith("(solar OR bread) "), True)
        self.assertCountEqual(self.texts("#list .source"), members)

    def test_no_hits(self):
        self.visit_server("--index", "index")
        self.type("#query", "chess", Keys.ENTER)
        self.expect(".empty h2", "No hits")
