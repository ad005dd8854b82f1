"""Every page of the built site, in a real browser."""

import re
import shutil
import sys
import threading
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from notebooks import NOTEBOOKS, ROOT, each, lacking_for_the_site, name_of
from playwright.sync_api import sync_playwright

SITE = ROOT / "_docs"
LAPTOP = {"width": 1280, "height": 720}
PHONE = {"width": 380, "height": 700}
# One question for the browser is quicker than many.
FACTS = """() => {
    const all = selector => [...document.querySelectorAll(selector)];
    const prose = document.querySelector("main").cloneNode(true);
    prose
        .querySelectorAll("pre, code, .katex, .cell-output table, script, style")
        .forEach(node => node.remove());
    return {
        titles: all("h1").length,
        badEquations: all(".katex-error").length,
        isInSidebar: all("#quarto-sidebar a.active").length > 0,
        prose: prose.textContent,
        outputs: all(".cell-output").map(output => output.textContent),
        images: all("main img").map(image => [image.naturalWidth, image.alt]),
        links: all("a[href]").map(link => link.href),
    };
}"""
RAW_MARKUP = r"\$\$|\\(frac|sum|log|text|mid|gamma|beta)\b|#\|"


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def address():
    """Where the site is served: in a sub-folder, as on GitHub Pages."""
    if not SITE.exists():
        lacking_for_the_site("needs the site: run nbdev-docs")
    handler = partial(QuietHandler, directory=ROOT)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/_docs/"
        server.shutdown()


@pytest.fixture(scope="module")
def tab(address):
    """One tab for all the pages, so that scripts and styles are read once."""
    program = (
        shutil.which("chromium")
        or shutil.which("google-chrome")
        or shutil.which("chromium", path=Path(sys.executable).parent)
    )
    if not program:
        lacking_for_the_site("needs Chromium or Chrome on PATH")
    no_other_hosts = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program, args=[no_other_hosts]
        )
        yield browser.new_page()
        browser.close()


@pytest.fixture
def visit(tab, address):
    """Open a page, and fail afterwards on any error or any request off the site."""
    faults = []

    def on_request(request):
        if not request.url.startswith((address, "data:")):
            faults.append(f"called {request.url}")

    def on_response(response):
        if response.status >= 400:
            faults.append(f"could not get {response.url}")

    def on_console(message):
        if message.type == "error":
            faults.append(message.text)

    def open_page(name):
        tab.set_viewport_size(LAPTOP)
        tab.goto(address + name)
        return tab

    listeners = {
        "request": on_request,
        "response": on_response,
        "console": on_console,
        "pageerror": lambda error: faults.append(error.message),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield open_page
    tab.evaluate("localStorage.clear()")
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert faults == []


@cache
def leads_somewhere(link):
    """Whether a link within the site names a page, and a place that the page has."""
    parts = urlsplit(link)
    if parts.hostname != "127.0.0.1":
        return True
    target = ROOT / unquote(re.sub("/$", "/index.html", parts.path)[1:])
    if not (target.suffix == ".html" and target.is_file()):
        return False
    anchor = f'id="{unquote(parts.fragment)}"'
    return not parts.fragment or anchor in target.read_text("utf-8")


@each(NOTEBOOKS)
def test_page(visit, notebook):
    # nbdev drops a chapter's number from its address.
    page = visit(re.sub(r"\d+_", "", name_of(notebook)) + ".html")
    facts = page.evaluate(FACTS)
    assert facts["titles"] == 1 and facts["badEquations"] == 0
    assert facts["isInSidebar"], "add the page to nbs/sidebar.yml"
    assert not re.search(RAW_MARKUP, facts["prose"])
    for output in facts["outputs"]:
        assert not re.search(r"Traceback|Warning:|interactive\(", output)
    assert all(width and alt for width, alt in facts["images"])
    assert [link for link in facts["links"] if not leads_somewhere(link)] == []
    page.set_viewport_size(PHONE)
    width = page.evaluate("document.documentElement.scrollWidth")
    assert width <= PHONE["width"], "something on the page is too wide for a phone"


def test_equations_are_typeset(visit):
    assert visit("chapters/smoothing.html").locator(".katex-display").count() >= 5


def test_search(visit):
    page = visit("index.html")
    page.click("#quarto-search button")
    page.fill(".aa-Input", "continuation count")
    page.locator(".aa-Item a[href*='chapters/smoothing.html']").first.wait_for()


def test_the_theme_can_be_switched(visit):
    page = visit("index.html")
    page.locator(".quarto-color-scheme-toggle").first.click()
    assert "quarto-dark" in page.get_attribute("body", "class")
