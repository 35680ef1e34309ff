"""Opens HTML reports from files in headless Chromium, or with TEST_BROWSER=firefox in Firefox."""

import json
import os
import shutil
import tempfile
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.common.by import By

from harness import wait_until

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--disable-dev-shm-usage", "--host-resolver-rules=MAP * ~NOTFOUND",
         "--window-size=1280,900"]
PHONE, DESKTOP = (360, 700), (1280, 800)

# A table's rows by heading: a number where the cell holds one, and else its text.
READ_TABLE = """
const table = document.querySelector(`#${arguments[0]} table`);
const titles = [...table.tHead.rows[0].cells].map(cell => cell.textContent);
return [...table.tBodies[0].rows].filter(row => row.cells.length > 1).map(row =>
  [...row.cells].map((cell, index) => [titles[index],
    "value" in cell.dataset ? JSON.parse(cell.dataset.value) : cell.firstChild.textContent]));
"""


def on_path(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    assert found, f"{names[0]} is not on PATH; docs/testing.md says what the browser tests need"
    return found


class Browser:
    """A subclass starts the `driver`, and has `load` and `console`."""

    def __enter__(self):
        self.driver.set_page_load_timeout(60)
        return self

    def __exit__(self, *exception):
        self.driver.quit()

    def open(self, path, screen=DESKTOP):
        self.driver.get("about:blank")
        self.console()
        self.load(path.resolve(), screen)
        return self

    def script(self, source, *arguments):
        return self.driver.execute_script(source, *arguments)

    def leave_and_come_back(self):
        self.driver.get("about:blank")
        self.driver.back()

    def settle(self):
        """Waits until what the page has put off is done, and drawn."""
        self.driver.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")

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


class Chromium(Browser):
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = on_path("chromium", "chromium-browser")
        # Chromium refuses to use its sandbox as root.
        for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        service = webdriver.chrome.service.Service(on_path("chromedriver"))
        self.driver = webdriver.Chrome(service=service, options=options)

    def load(self, path, screen):
        self.resize(screen)
        self.driver.execute_cdp_cmd("Emulation.setTouchEmulationEnabled",
                                    {"enabled": screen == PHONE})
        self.prefer("light")
        self.requests()
        self.driver.get(path.as_uri())

    def resize(self, screen):
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": screen[0], "height": screen[1], "deviceScaleFactor": 1,
            "mobile": screen == PHONE})

    def prefer(self, scheme):
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {
            "features": [{"name": "prefers-color-scheme", "value": scheme}]})

    def console(self):
        """What was logged since the last call, errors and blocked loads too."""
        return [entry["message"] for entry in self.driver.get_log("browser")]

    def requests(self):
        """The addresses that were asked for since the last call."""
        events = [json.loads(entry["message"])["message"]
                  for entry in self.driver.get_log("performance")]
        return [event["params"]["request"]["url"] for event in events
                if event["method"] == "Network.requestWillBeSent"]


class Firefox(Browser):
    """Its window cannot be as narrow as a phone, so the page is shown in a frame."""

    def __init__(self):
        self.scratch = tempfile.TemporaryDirectory()
        log = Path(self.scratch.name, "log")
        options = webdriver.FirefoxOptions()
        options.binary_location = on_path("firefox-esr", "firefox")
        for flag in "--headless", "--width=1400", "--height=1000":
            options.add_argument(flag)
        options.set_preference("network.dns.disabled", True)
        options.set_preference("browser.dom.window.dump.enabled", True)  # errors go to the log
        service = webdriver.firefox.service.Service(on_path("geckodriver"), log_path=str(log))
        self.driver = webdriver.Firefox(service=service, options=options)
        self.log = log.open(errors="replace")

    def __exit__(self, *exception):
        super().__exit__(*exception)
        self.log.close()
        self.scratch.cleanup()

    def load(self, path, screen):
        frame = Path(self.scratch.name, "frame.html")
        frame.write_text(f'<!DOCTYPE html><meta charset="utf-8"><body style="margin: 0"><iframe '
                         f'src="{path.as_uri()}" style="border: 0; width: {screen[0]}px; '
                         f'height: {screen[1]}px"></iframe>')
        self.driver.get(frame.as_uri())
        self.driver.switch_to.frame(0)

    def resize(self, screen):
        self.driver.switch_to.default_content()
        self.script("document.querySelector('iframe').style.width = `${arguments[0]}px`", screen[0])
        self.driver.switch_to.frame(0)

    def leave_and_come_back(self):
        """Only the frame leaves, as the driver would take the whole window away."""
        self.script("location = 'about:blank'")
        wait_until(lambda: not self.texts("main"))
        self.script("history.back()")

    def console(self):
        return [line for line in self.log.readlines() if "JavaScript error: file:" in line]


def start_browser():
    return {"chromium": Chromium, "firefox": Firefox}[os.environ.get("TEST_BROWSER", "chromium")]()
