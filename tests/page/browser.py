"""Drives the page in one headless Chromium, and fails a test in which the page logs an error."""

import atexit
import functools
import json
import time

from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from bench.chromium import start_chromium
from harness import CommandTest
from serving import ServerTest, wait_for

PATIENCE_S = 20

MARKUP = '<img src=x onerror="document.title=1"></script><!--<script><b>'
CASE_17 = "<p>İnce ẞtraße ёжик &quot;needle&quot; &lt;b&gt; 🦔 конец</p>"
CASE_17_TEXT = 'İnce ẞtraße ёжик "needle" <b> 🦔 конец'


@functools.cache
def chromium():
    driver = start_chromium("--force-prefers-reduced-motion")
    atexit.register(driver.quit)
    return driver


class PageTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.driver = chromium()
        self.resize(1360, 800)
        self.prefer("light")

    def tearDown(self):
        logged = self.driver.get_log("browser")
        self.assertEqual([entry for entry in logged if entry["source"] != "network"], [])

    def resize(self, width, height):
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})

    def prefer(self, scheme):
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {
            "features": [{"name": "prefers-color-scheme", "value": scheme}]})

    def visit(self, address):
        """Loads the page anew, also where only the part after the # differs."""
        self.driver.get("about:blank")
        self.driver.get(address)

    def show(self, *arguments, stdin=""):
        """Runs a command with --format html, and opens its file."""
        self.klynge(*arguments, "--format", "html", "--output", "view.html", stdin=stdin)
        self.visit((self.folder / "view.html").as_uri())

    def show_request(self, documents, *options, **request):
        self.show("cluster", *options, stdin=json.dumps({"documents": documents, **request}))

    def script(self, code, *arguments):
        return self.driver.execute_script(code, *arguments)

    def find(self, selector, text=None):
        """The first visible element, or the first with that text, as soon as there is one."""
        return wait_for(lambda: self.script(
            "const [selector, text] = arguments;"
            "return [...document.querySelectorAll(selector)].find((each) =>"
            "  each.checkVisibility() && (text === null || each.textContent === text))",
            selector, text))

    def click(self, selector, text=None):
        try:
            self.find(selector, text).click()
        except StaleElementReferenceException:  # the page was redrawn between the two steps
            self.find(selector, text).click()

    def type(self, selector, *keys):
        """Replaces the text of a control."""
        self.find(selector).send_keys(Keys.CONTROL, "a", Keys.NULL, Keys.DELETE, *keys)

    def press(self, *keys):
        for key in keys:
            self.driver.switch_to.active_element.send_keys(key)

    def texts(self, selector):
        return self.script("return [...document.querySelectorAll(arguments[0])]"
                           ".filter((each) => each.checkVisibility())"
                           ".map((each) => each.textContent)", selector)

    def count(self, selector):
        return len(self.driver.find_elements(By.CSS_SELECTOR, selector))

    def listed(self):
        """The positions of the documents in the list."""
        return self.script("return [...document.querySelectorAll('#list li')]"
                           ".map((item) => Number(item.dataset.position))")

    def shown_groups(self):
        """What each topic lists, as harness.groups() gives it for an answer."""
        found = []
        for label in self.texts("#tree li:not(.grey) .label"):
            self.click("#tree .label", label)
            found.append(sorted(self.listed()))
        return sorted(found)

    def wait(self, look, expected):
        deadline = time.monotonic() + PATIENCE_S
        while look() != expected and time.monotonic() < deadline:
            time.sleep(0.02)
        self.assertEqual(look(), expected)

    def expect(self, selector, *texts):
        self.wait(lambda: self.texts(selector), list(texts))

    def download(self, button, name):
        path = self.folder / name
        path.unlink(missing_ok=True)
        self.driver.execute_cdp_cmd("Browser.setDownloadBehavior",
                                    {"behavior": "allow", "downloadPath": str(self.folder)})
        self.click("#download")
        self.click(button)
        wait_for(lambda: path.is_file() and not any(self.folder.glob("*.crdownload")))
        return path.read_bytes().decode("utf-8-sig")

    def assert_fits_the_screen(self):
        self.assertEqual(self.script(
            "return [...document.querySelectorAll('body *')]"
            ".filter((each) => each.getBoundingClientRect().right > innerWidth + 1)"
            ".map((each) => each.id || each.className)"), [])


class ServedPageTest(PageTest, ServerTest):
    def visit_server(self, *options):
        self.serve(*options)
        self.visit(f"http://127.0.0.1:{self.port}/")
        self.find("#welcome")

    def await_answer(self):
        self.find("body[aria-busy=false]")
