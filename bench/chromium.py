"""A headless Chromium, for the benchmark and the tests of the browser view."""

import os
import shutil
from typing import Any

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--disable-dev-shm-usage",
         "--disable-background-networking", "--disable-component-update", "--disable-sync"]


def start_chromium(*flags: str) -> Any:
    """Selenium's driver, which the caller must quit()."""
    from selenium import webdriver  # here, so that the other parts run without it
    from selenium.webdriver.chrome.service import Service

    browser, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not browser or not driver:
        raise FileNotFoundError("chromium and chromedriver must be on the PATH")
    options: Any = webdriver.ChromeOptions()
    options.binary_location = browser
    for flag in [*FLAGS, *flags, *(["--no-sandbox"] if os.geteuid() == 0 else [])]:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=Service(driver), options=options)
