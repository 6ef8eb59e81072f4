"""The visit of test_short_visit.py, in Firefox. Playwright cannot drive an ordinary Firefox."""

import asyncio
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.browsers import at_home, on_path, require
from tests.servers import PATIENCE

FIREFOX, GECKODRIVER = on_path("firefox-esr", "firefox"), on_path("geckodriver")
NO_FIREFOX = "This test needs Firefox and geckodriver on PATH. .ci/run installs them."

# The first visible match, in the page or in any shadow root, whose label or text fits a pattern.
FIND = """
const [selector, pattern] = arguments;
const within = (root) =>
  [...root.querySelectorAll("*")].flatMap((e) => (e.shadowRoot ? [e, ...within(e.shadowRoot)] : e));
const words = (e) => (e.ariaLabel ?? e.labels?.[0]?.innerText ?? e.innerText).trim();
const fits = (e) =>
  e.matches(selector) && e.checkVisibility() && RegExp(pattern, "i").test(words(e));
return within(document).find(fits);
"""


class Window:
    def __init__(self, driver):
        self.driver = driver
        self._wait = WebDriverWait(driver, PATIENCE, 0.1, [StaleElementReferenceException])

    def find(self, selector, pattern=""):
        return self._wait.until(
            lambda _: self.driver.execute_script(FIND, selector, pattern),
            f"There is no {selector} that says {pattern}",
        )

    def press(self, selector, pattern=""):
        self._wait.until(lambda _: self.find(selector, pattern).click() is None)

    def submit(self):
        self.press("dialog[open] [type=submit]")
        self._wait.until_not(lambda _: self.driver.execute_script(FIND, "dialog[open]", ""))


@contextmanager
def firefox(errors):
    """Every name leads it to loopback."""
    options = webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = FIREFOX, True
    options.add_argument("--headless")
    options.set_preference("network.dns.forceResolve", "127.0.0.1")
    options.set_preference("network.proxy.type", 0)
    with webdriver.Firefox(options, webdriver.FirefoxService(GECKODRIVER)) as driver:
        driver.set_window_size(1440, 900)
        driver.script.add_javascript_error_handler(errors.append)
        yield Window(driver)


def visit(table):
    errors = []
    with firefox(errors) as window:
        window.driver.get(at_home(table.link("alice")))
        window.press("button", "^Shield")
        window.press("dialog[open] summary", "[Pp]hysical dice")
        window.find("dialog[open] input", "^Faces$").send_keys("31")
        window.submit()
        window.find(".pool", r"13\s*/ 20\s*7 held")

        window.driver.switch_to.new_window("tab")
        window.driver.get(at_home(table.link("gm")))
        window.press("button", "^Undo entry 7$")
        window.find("dialog[open] .change")
        window.find("dialog[open] :is(input, textarea)", "^Reason$").send_keys("Too soon")
        window.submit()
        window.find("input, textarea", "^Narration or dice$").send_keys("3d6+2", Keys.ENTER)

        window.driver.switch_to.window(window.driver.window_handles[0])
        window.find("article[data-status=void]", "^Entry 7$")
        window.driver.refresh()
        window.find("article[data-key='9'] .die")
        window.find(".pool strong", "^20$")
    assert errors == []


@pytest.mark.slow
async def test_a_power_is_used_and_undone(table):
    require(FIREFOX and GECKODRIVER, NO_FIREFOX)
    await asyncio.to_thread(visit, table)
