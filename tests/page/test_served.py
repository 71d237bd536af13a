"""The page of klynge serve."""

import html
import json
import signal

from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

from browser import MARKUP, ServedPageTest
from harness import GROUPS, LINES, TEXTS, table
from office import docx, paragraph, pdf, xlsx
from serving import BANNER_GLOBS, BANNERED


class ServedTest(ServedPageTest):
    def setUp(self):
        super().setUp()
        self.visit_server("--max-body=1")

    def pick(self, name, content):
        self.find(".pick-file")
        self.script("return document.getElementById('picker')").send_keys(
            str(self.folder / self.write(name, content)))

    def drop(self, name, content):
        self.script("const dataTransfer = new DataTransfer();"
                    "dataTransfer.items.add(new File([arguments[1]], arguments[0]));"
                    "document.dispatchEvent(new DragEvent('drop', { dataTransfer }))",
                    name, content)

    def paste(self, text):
        self.script("const clipboardData = new DataTransfer();"
                    "clipboardData.setData('text/plain', arguments[0]);"
                    "document.dispatchEvent(new ClipboardEvent('paste', { clipboardData }))", text)

    def test_the_example_takes_one_click_and_loads_nothing_from_outside(self):
        self.expect("#search")
        self.click("#welcome .try-example")
        self.expect("#title", "mercury")
        loaded = self.script("return performance.getEntriesByType('resource').map((e) => e.name)")
        self.assertEqual({address.split("/")[2] for address in loaded}, {f"127.0.0.1:{self.port}"})
        self.resize(360, 700)
        self.assert_fits_the_screen()

    def test_files_are_picked_dropped_and_pasted(self):
        self.pick("picked.txt", LINES)
        self.expect("#title", "picked.txt")
        self.assertEqual(self.shown_groups(), GROUPS)
        quoted = f"<code>{html.escape(MARKUP)}</code>"
        self.drop("dropped.csv", table([["id", "text"], *enumerate([quoted, *TEXTS])]))
        self.expect("#title", "dropped.csv")
        self.assertEqual(self.texts("#list h3"), [MARKUP, *TEXTS])
        self.paste(json.dumps(TEXTS[:6]))
        self.expect("#title", "Pasted text")
        self.assertEqual(self.shown_groups(), GROUPS[:2])
        self.click("#home")
        self.type("#text", LINES)
        self.click("#sort-text")
        self.wait(self.listed, list(range(9)))

    def test_office_files_and_other_encodings_arrive_whole(self):
        rows = [["id", "text"], *enumerate(TEXTS)]
        files = {"a.xlsx": xlsx(rows), "a.docx": docx("".join(map(paragraph, TEXTS))),
                 "a.pdf": pdf(f"{text}." for text in TEXTS),
                 "a.csv": table(rows, delimiter=";").encode("utf-16")}
        for name, content in files.items():
            self.pick(name, content)
            self.expect("#title", name)
            self.assertEqual(self.shown_groups(), GROUPS)

    def test_a_guess_is_noted_and_can_be_overruled(self):
        self.pick("old.txt", (LINES + "crème brûlée à la française\n" * 9).encode("latin-1"))
        self.assertIn("old.txt", self.find("#notes li").text)
        self.click("#show-options")
        self.type("[name=encoding]", "koi8-r", Keys.ENTER)
        self.find("#list h3", "crème brûlée à la française".encode("latin-1").decode("koi8-r"))
        self.expect("#notes li")

    def test_the_address_asks_for_its_file_again(self):
        self.pick("notes.txt", LINES)
        self.click("#tree .label", "bicycle chain")
        self.driver.refresh()
        self.expect("#awaited-name", "notes.txt")
        self.pick("notes.txt", LINES)
        self.expect("#topic-label", "bicycle chain")

    def test_parameters_come_from_the_table_and_reach_the_server(self):
        self.click("#welcome .try-example")
        Select(self.find("#algorithm select")).select_by_visible_text("kmeans")
        self.click("#show-options")
        known = {row["name"] for row in self.ask("/api/info").json["parameters"]}
        self.assertEqual({name for name in self.texts("#options .name") if "." in name},
                         {name for name in known if name.startswith("kmeans.")})
        self.type("[name=clusters]", "3", Keys.ENTER)
        self.wait(lambda: self.count("#tree li:not(.grey)"), 3)
        self.driver.refresh()
        self.wait(lambda: self.count("#tree li:not(.grey)"), 3)
        self.assertEqual(self.find("#algorithm select").get_property("value"), "kmeans")

    def test_one_click_bans_a_label_and_another_lifts_the_ban(self):
        self.paste(LINES)
        self.click("#tree .label", "solar panel")
        self.click(".ban")
        self.wait(lambda: "solar panel" in self.texts("#tree .label"), False)
        self.click("#bans button", "solar panel")
        self.find("#tree .label", "solar panel")

    def test_case_6_a_ban_does_not_reach_the_next_file(self):
        self.drop("first.json", json.dumps(BANNERED))
        self.expect("#title", "first.json")
        self.assertIn("Bugle", self.find("#tree").text)
        self.click("#show-options")
        self.type("[name=ban]", "\n".join(BANNER_GLOBS), Keys.TAB)
        self.expect("#bans button", *BANNER_GLOBS)
        self.await_answer()
        self.assertEqual(self.shown_groups(), GROUPS)
        self.assertNotRegex(self.find("#tree").text, "(?i)bugle|digest|daily")
        self.drop("second.json", json.dumps(BANNERED))
        self.expect("#title", "second.json")
        self.assertIn("Bugle", self.find("#tree").text)

    def test_errors_give_their_cause_and_a_way_on(self):
        self.paste(LINES)
        self.click("#show-options")
        self.type("[name=language]", "<b>", Keys.ENTER)
        self.assertIn("'<b>' is not known", self.find(".error p").text)
        self.click("#notice button", "Reset the options")
        self.expect("#title", "Pasted text")
        self.drop("broken.json", '["a",\n oops]')
        self.assertIn("broken.json:2", self.find(".error p").text)
        self.pick("large.txt", LINES * 6000)
        self.wait(lambda: "this server takes 1 MiB" in self.find("#notice p").text, True)
        self.stop(self.process, self.log)
        self.click(".try-example")
        self.expect(".error p", "The server does not answer. Is klynge serve still running?")

    def test_busy_until_the_last_request_is_answered(self):
        self.process.send_signal(signal.SIGSTOP)
        try:
            self.drop("first.txt", LINES)
            self.expect(".busy h2", "Sorting into topics…")
            self.drop("second.txt", LINES)
        finally:
            self.process.send_signal(signal.SIGCONT)
        self.await_answer()
        self.expect("#title", "second.txt")
