"""Headless Chromium, driven as a visitor would: by labels, clicks and keys."""

import contextlib
import json
import os
import shutil

from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException, WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

from support.programs import wait_until


@contextlib.contextmanager
def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in (
        "--headless",
        # Its sandbox needs namespaces that root and containers do not get. It opens only our own pages.
        "--no-sandbox",
        "--disable-dev-shm-usage",
        "--disable-background-networking",
        "--disable-component-update",
        "--no-proxy-server",
        "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        # Frames then share their page's logs. Their origins stay apart.
        "--disable-site-isolation-trials",
        "--window-size=1280,900",
    ):
        options.add_argument(flag)
    options.accept_insecure_certs = True
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    # With the driver's path given, Selenium has nothing to download.
    os.environ["SE_OFFLINE"] = "true"
    path = shutil.which("chromedriver")
    assert path, "the package chromium-driver is missing"
    with webdriver.Chrome(options, webdriver.ChromeService(path)) as driver:
        yield driver


class Page:
    def __init__(self, driver):
        self.driver = driver
        self._complaints = []

    def load(self, url):
        """Chromium drops its requests when a container of another test adds a network interface."""
        earlier = self.complaints()
        for _ in range(5):
            with contextlib.suppress(WebDriverException):
                self.driver.get(url)
                self._complaints = self.complaints()
                if not any("ERR_NETWORK_CHANGED" in complaint for complaint in self._complaints):
                    self._complaints[:0] = earlier
                    return
            self._complaints = []
        raise AssertionError(f"{url} does not load")

    def open(self, url):
        self.load(url)
        self.wait_until_built()

    def wait_until_built(self):
        wait_until(lambda: self.all("main:not([hidden])"), "the page")

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def text(self, selector):
        """What is visible of every match."""
        with contextlib.suppress(StaleElementReferenceException):
            return "\n".join(filter(None, (element.text for element in self.all(selector))))
        return self.text(selector)

    def wait_for(self, selector, words):
        wait_until(lambda: words in self.text(selector), f"{words!r} in {selector}")

    def control(self, label):
        script = """return [...document.querySelectorAll('label')]
            .find(label => label.textContent == arguments[0]).control"""
        return self.run(script, label)

    def fill(self, label, text):
        self.retype(self.control(label), text)

    def retype(self, control, text):
        if control.tag_name == "select":
            Select(control).select_by_visible_text(text)
        else:
            control.send_keys(Keys.CONTROL, "a", Keys.NULL, Keys.DELETE, text)

    def fault(self, label):
        """The message that a screen reader gives for the field."""
        return self.text("#" + self.control(label).get_attribute("aria-describedby").split()[-1])

    def click(self, selector):
        # A view appears only with the reply to the reset.
        wait_until(lambda: self.find(selector).is_displayed(), selector)
        self.find(selector).click()
        self.settle()

    def press(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()
        self.settle()

    def settle(self):
        wait_until(lambda: not self.all("[aria-busy=true]"), "the server's replies")

    def values(self, selector):
        """The one-line rows of an observation or a state."""
        script = """return [...document.querySelectorAll(arguments[0] + ' .right > .value')]
            .map(value => [value.closest('.row').firstChild.textContent, value.textContent])"""
        return {name: json.loads(value) for name, value in self.run(script, selector)}

    def figures(self):
        return self.text("#status, .figures dd").split("\n")

    def send(self, route, body=None):
        """The status and the reply of a route on /docs."""
        if not self.all(f"#{route}[open]"):
            self.click(f"#{route} > summary")
        if body is not None:
            self.retype(self.find(f"#{route} textarea"), body)
        self.click(f"#{route} .send button")
        return int(self.text(f"#{route} [role=status]").split()[0]), json.loads(self.text(f"#{route} .reply"))

    def complaints(self):
        """The console's warnings and errors since the last call."""
        entries = self.driver.get_log("browser")
        held, self._complaints = self._complaints, []
        return held + [entry["message"] for entry in entries if entry["level"] in ("WARNING", "SEVERE")]

    def requested_urls(self):
        """Since the last call, with those of WebSockets."""
        events = [json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance")]
        return [
            event["params"].get("request", event["params"])["url"]
            for event in events
            if event["method"] in ("Network.requestWillBeSent", "Network.webSocketCreated")
        ]
