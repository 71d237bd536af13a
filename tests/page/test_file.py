"""The file that --format html writes."""

import itertools
import json
from pathlib import Path

from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

from browser import CASE_17, CASE_17_TEXT, MARKUP, PageTest
from harness import GROUPS, LINES, TEXTS, json_lines
from serving import BANNER_GLOBS, BANNERED

MERCURY = str(Path(__file__).resolve().parents[2] / "examples" / "mercury.json")
TEAS = ["tea: green leaves", "tea: green powder", "tea: black blend", "tea: black bags"]
SHOPS = [{"text": text, "shop": "north" if i % 3 else "south"} for i, text in enumerate(TEXTS)]


class TopicsTest(PageTest):
    def test_tree_map_and_list_agree_with_the_json(self):
        answer = self.cluster("--algorithm", "stc", MERCURY)
        clusters = answer["clusters"]
        self.show("cluster", "--algorithm", "stc", MERCURY)
        names = [cluster["labels"][0] for cluster in clusters]
        self.expect("#tree .label", "All documents", *names, "Other Topics")
        self.expect("#tree .size", "100", *(str(len(each["documents"])) for each in clusters),
                    str(len(answer["unassigned"])))
        self.assertCountEqual(self.texts("#map .label"), [*names, "Other Topics"])
        for cluster in clusters[:3]:
            self.click("#map .label", cluster["labels"][0])
            self.assertEqual(self.listed(), cluster["documents"])
            self.expect("#topic-further .chip", *cluster["labels"][1:])
            others = [other["labels"][0] for position in cluster["documents"] for other in clusters
                      if other is not cluster and position in other["documents"]]
            self.expect("#list .chip", *others)
        self.click("#tree .label", "Other Topics")
        self.assertEqual(self.listed(), answer["unassigned"][:len(self.listed())])

    def test_mixed_files_keep_their_titles_and_links(self):
        self.write("in/a.csv", "title,text,url\nOak,about oak,http://a.example/")
        self.write("in/b.csv", "body,headline,link\nabout ash,Ash,http://b.example/")
        self.show("cluster", "in")
        self.expect("#list h3 a", "Oak", "Ash")
        self.expect("#list .source", "a.example/", "b.example/")

    def test_tiles_fill_the_map_in_proportion(self):
        self.show("cluster", MERCURY)
        self.find(".tile")
        whole, *boxes = self.script("return [...document.querySelectorAll('#map, .tile')]"
                                    ".map((each) => each.getBoundingClientRect().toJSON())")
        sizes = [int(size) for size in self.texts(".tile .size")]
        self.assertEqual(len(sizes), len(boxes))
        for box, size in zip(boxes, sizes):
            share = box["width"] * box["height"] / (whole["width"] * whole["height"])
            self.assertAlmostEqual(share, size / sum(sizes), places=2)
        for a, b in itertools.combinations(boxes, 2):
            width = min(a["right"], b["right"]) - max(a["left"], b["left"])
            height = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
            self.assertLess(min(width, height), 1)

    def test_the_map_zooms_down_to_documents_and_back(self):
        self.show_request(TEAS + TEXTS, "--depth", "2")
        self.click(".tile.nested .label", "green")
        self.expect("#tree [aria-level='2'][aria-selected=true] .label", "green")
        self.click(".tile.nested .label", "green")
        self.expect(".crumb", "All documents", "tea", "green")
        self.assertCountEqual(self.texts(".tile"), TEAS[:2])
        self.click(".tile", TEAS[1])
        self.expect("#reader dd", TEAS[1])
        self.press(Keys.ESCAPE)
        self.click("[title='Zoom out']")
        self.assertCountEqual(self.texts(".tile .label"), ["green", "black"])
        self.click("#tree .label", "solar panel")
        self.expect(".crumb", "All documents")

    def test_assign_writes_the_page_too(self):
        self.klynge("cluster", "--save-model", "topics.model", stdin=LINES)
        self.show("assign", "topics.model", stdin="solar panel warranty\nchess opening traps\n")
        self.expect("#tree .label", "All documents", "solar panel", "Other Topics")

    def test_case_6_banned_labels(self):
        self.show_request(BANNERED, parameters={"ban": BANNER_GLOBS})
        self.assertEqual(self.shown_groups(), GROUPS)
        self.assertNotRegex(self.find("#tree").text, "(?i)bugle|digest|daily")

    def test_20000_documents_are_drawn_as_they_are_needed(self):
        words = [a + b + c + "on" for a, b, c in itertools.product("bdfgklm", "aiou", "prtz")]
        texts = (f"{words[i % 100]} {words[i % 100]}ix note{i}" for i in range(20000))
        self.show("cluster", "--algorithm", "kmeans", "--clusters", "100", stdin=json_lines(texts))
        self.expect("#summary", "20,000 documents · 100 topics")
        self.assertLess(self.count("*"), 3000)
        drawn = len(self.listed())
        self.script("document.getElementById('list-end').scrollIntoView()")
        self.wait(lambda: len(self.listed()) > drawn, True)
        mapped = self.texts(".tile.cluster .label")
        self.assertLess(len(mapped), 100)
        while self.count(".tile.more"):
            self.click(".tile.more")
            mapped += self.texts(".tile.cluster .label")
        self.assertCountEqual(mapped, self.texts("#tree li:not(.grey) .label"))
        self.type("#filter", "note19999")
        self.wait(self.listed, [19999])

    def test_nothing_to_show(self):
        self.show_request([])
        self.expect("#notice h2", "No documents")
        self.show_request([{}, {"text": "alone"}])
        self.expect("#summary", "2 documents · no topics found")
        self.assertEqual(self.listed(), [0, 1])
        path = self.folder / "view.html"
        path.write_bytes(path.read_bytes()[:-30])
        self.driver.refresh()
        self.expect("#notice h2", "This file is damaged")


class TextTest(PageTest):
    def test_query_and_label_words_are_marked(self):
        self.show_request(["Red kites: nesting sites", "nesting site of the RED KITE", "tired"],
                          query="red kite")
        self.click("#tree li:not(.grey)")
        self.assertCountEqual(self.texts("mark.query"), ["Red kites", "RED KITE"])
        self.assertCountEqual(self.texts("mark.label"), ["nesting sites", "nesting site"])

    def test_words_without_blanks_are_marked(self):
        self.show_request(["太阳能电池价格下降", "如何清洗太阳能电池", "自行车链条保养", "更换自行车链条"])
        self.click("#tree .label", "自行车链条")
        self.expect("mark.label", "自行车链条", "自行车链条")

    def test_case_17_marks_keep_their_place(self):
        self.show_request([CASE_17], query="needle")
        self.expect("#list h3", CASE_17_TEXT)
        self.expect("#list mark", "needle")
        self.type("#filter", "ince sstrasse КОНЕЦ <b>")
        self.expect("mark.filter", "İnce", "ẞtraße", "<b>", "конец")

    def test_a_long_text_is_cut_around_the_match(self):
        text = "🦔" * 500 + " needle " + "🦔" * 500
        self.show_request([text], query="needle")
        self.assertRegex(self.texts("#list p")[0], "^…🦔+ needle 🦔+…$")
        self.click("#list .open")
        self.expect("#reader dd", text)

    def test_a_huge_text_and_query(self):
        self.show_request(["drum beat " * 300000], query=" ".join(TEXTS * 500))
        self.click("#list .open")
        self.expect("#reader dd .of", "… The downloads hold the rest.")

    def test_markup_stays_text_and_nothing_is_loaded(self):
        document = {"title": MARKUP, "text": MARKUP, MARKUP: MARKUP, "constructor": "a"}
        self.show_request([document, {"text": "x", "__proto__": "b"}], "--fields", "title,text",
                          query=MARKUP)
        self.expect("#title", MARKUP)
        Select(self.find("#category")).select_by_value(MARKUP)
        self.expect(".bar .label", MARKUP)
        self.click("#list .open")
        self.expect("#reader dd", MARKUP, MARKUP, MARKUP, "a")
        self.assertEqual(self.count("img, main b:not([id]), dialog b"), 0)
        self.assertEqual(self.script("return performance.getEntriesByType('resource')"), [])

    def test_only_http_and_https_become_links(self):
        links = ["https://example.org/a", "http://example.org/b"]
        others = ["javascript:void(0)//https://example.org/", "data:text/html,x", "file:///x",
                  "//example.org/", "page.html", "https://"]
        self.show_request([{"title": "page", "url": url} for url in links + others])
        self.assertEqual(self.script("return [...document.links].map((a) => a.href)"), links)


class NarrowingTest(PageTest):
    def setUp(self):
        super().setUp()
        self.show_request(SHOPS)

    def test_the_filter_narrows_every_pane(self):
        self.type("#filter", 'ING "a solar"')
        self.wait(self.listed, [1])
        self.expect("#tree .size", "1/9", "1/3")
        self.expect(".tile .label", "solar panel")
        self.type("#filter", "(.*")
        self.click("#clear-filter")
        self.assertEqual(self.listed(), list(range(9)))

    def test_counts_by_a_field(self):
        self.expect(".bar", "north6", "south3")
        self.click("#tree .label", "solar panel")
        self.expect(".bar", "north2", "south1")
        self.click(".bar .label", "south")
        self.assertEqual(self.listed(), [0])
        self.click("#chosen-value button")
        self.assertCountEqual(self.listed(), GROUPS[0])

    def test_the_address_restores_the_view(self):
        self.click("#tree .label", "bicycle chain")
        self.click("[title='Zoom in']")
        self.click(".bar .label", "north")
        self.type("#filter", "oil")
        self.wait(lambda: "filter=oil" in self.driver.current_url, True)
        self.visit(self.driver.current_url)
        self.expect(".crumb", "All documents", "bicycle chain")
        self.expect("#chosen-value button", "shop: north")
        self.assertEqual(self.listed(), [7])
        self.driver.get(self.driver.current_url.split("#")[0] + "#topic=99&zoom=x&document=-1&by=y")
        self.expect("#topic-label", "All documents")
        self.driver.back()
        self.expect("#topic-label", "bicycle chain")

    def test_by_keyboard(self):
        names = self.texts("#tree .label")
        self.press("/", "a", Keys.ENTER, Keys.DOWN, Keys.DOWN)
        self.expect("#topic-label", names[2])
        self.press(Keys.END, Keys.UP, Keys.TAB, Keys.TAB, Keys.TAB, Keys.ENTER)
        self.expect(".crumb", "All documents", names[-2])
        self.press(Keys.ESCAPE)
        self.expect(".crumb", "All documents")
        reached = set()
        for key in (Keys.LEFT, Keys.UP, Keys.RIGHT, Keys.DOWN) * 2:
            self.press(key)
            reached.update(self.texts(".tile:focus .label"))
        self.assertGreater(len(reached), 1)

    def test_light_and_dark(self):
        def ground():
            return self.script("return getComputedStyle(document.documentElement).backgroundColor")
        light = ground()
        self.prefer("dark")
        self.assertNotEqual(ground(), light)
        self.click("#theme")
        self.assertEqual(ground(), light)

    def test_a_phone_shows_one_pane_at_a_time(self):
        self.resize(360, 700)
        self.expect("#list li")
        self.assert_fits_the_screen()
        self.click("#tree .label", "solar panel")
        self.expect("#tree li")
        self.assertEqual(len(self.texts("#list li")), 3)
        self.assert_fits_the_screen()
        self.click("#panes [value=map]")
        self.wait(lambda: len(self.texts(".tile")), 3)
        self.assert_fits_the_screen()


class DownloadTest(PageTest):
    def test_csv_is_the_commands(self):
        notes = ["=1+1", " @x", "-5", "-5+x", 'a "b", c;\r\nd', "\x1b[0m", ["x", "y"], "", "é🦔",
                 'a; =1\n"-F(1);=2', "a\n- b; @c; (d)"]
        documents = [{"text": text, "Topic": note, "label": ""}
                     for text, note in zip(TEAS + TEXTS, itertools.cycle(notes))]
        sources = [self.write(f"{i}.json", json.dumps(documents[i::2])) for i in range(2)]
        for arguments in (["--depth", "2", *sources], ["--algorithm", "lingo", MERCURY]):
            self.show("cluster", *arguments)
            self.assertEqual(self.download("#save-csv", "topics.csv"),
                             self.klynge("cluster", "--format", "csv", *arguments)[0])

    def test_csv_of_the_listed_documents(self):
        self.show_request(TEXTS)
        self.click("#tree .label", "solar panel")
        rows = self.download("#save-listed", "topics.csv").splitlines()[1:]
        self.assertEqual([row.split(",")[0] for row in rows], [TEXTS[i] for i in self.listed()])

    def test_json_is_an_answer_and_a_request(self):
        self.show("cluster", MERCURY)
        saved = json.loads(self.download("#save-json", "topics.json"))
        self.assertEqual(saved["clusters"], self.cluster(MERCURY)["clusters"])
        self.assertEqual(saved["clusters"], self.cluster("topics.json")["clusters"])
