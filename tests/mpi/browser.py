"""Opens HTML reports from files in headless Chromium."""

import json
import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--disable-dev-shm-usage", "--host-resolver-rules=MAP * ~NOTFOUND",
         "--window-size=1200,900"]

# A table's rows by heading: a number where the cell holds one, and else its text.
READ_TABLE = """
const table = document.querySelector(`#${arguments[0]} table`);
const titles = [...table.tHead.rows[0].cells].map(cell => cell.textContent);
return [...table.tBodies[0].rows].filter(row => row.cells.length > 1).map(row =>
  [...row.cells].map((cell, index) => [titles[index],
    "value" in cell.dataset ? JSON.parse(cell.dataset.value) : cell.textContent]));
"""


def on_path(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    assert found, f"{names[0]} is not on PATH; install Debian's chromium and chromium-driver"
    return found


class Browser:
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = on_path("chromium", "chromium-browser")
        # Chromium refuses to use its sandbox as root.
        for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        self.driver = webdriver.Chrome(service=Service(on_path("chromedriver")), options=options)
        self.driver.set_page_load_timeout(60)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.driver.quit()

    def open(self, path, scheme="light"):
        self.emulate(scheme)
        self.driver.get("about:blank")
        self.console()
        self.requests()
        self.driver.get(path.resolve().as_uri())
        return self

    def emulate(self, scheme, media=""):
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {
            "media": media, "features": [{"name": "prefers-color-scheme", "value": scheme}]})

    def console(self):
        """What was logged since the last call, errors and blocked loads too."""
        return [entry["message"] for entry in self.driver.get_log("browser")]

    def requests(self):
        """The addresses that were asked for since the last call."""
        events = [json.loads(entry["message"])["message"]
                  for entry in self.driver.get_log("performance")]
        return [event["params"]["request"]["url"] for event in events
                if event["method"] == "Network.requestWillBeSent"]

    def script(self, source, *arguments):
        return self.driver.execute_script(source, *arguments)

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.script("return [...document.querySelectorAll(arguments[0])]"
                           ".map(element => element.textContent)", selector)

    def labelled(self, selector, start):
        """The first match whose text starts with `start`, scrolled to the middle of the window."""
        index = [text.startswith(start) for text in self.texts(selector)].index(True)
        element = self.driver.find_elements(By.CSS_SELECTOR, selector)[index]
        self.script("arguments[0].scrollIntoView({block: 'center'})", element)
        return element

    def table(self, section):
        """Of two columns with one heading, the second gets a "2" after it."""
        rows = []
        for cells in self.script(READ_TABLE, section):
            rows.append({})
            for title, value in cells:
                rows[-1][title + " 2" if title in rows[-1] else title] = value
        return rows
