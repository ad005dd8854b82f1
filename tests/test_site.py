"""Every page of the built site, in a real browser."""

import os
import re
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pytest
from notebooks import NOTEBOOKS, ROOT
from playwright.sync_api import sync_playwright

SITE = ROOT / "_docs"
PAGES = [
    re.sub(r"\d+_", "", path.relative_to(ROOT / "nbs").with_suffix(".html").as_posix())
    for path in NOTEBOOKS
]
PROSE = """() => {
    const main = document.querySelector("main").cloneNode(true);
    main.querySelectorAll("pre, code, .katex, .cell-output table, script, style").forEach(node => node.remove());
    return main.textContent;
}"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def browser_and_address():
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if not (program and SITE.exists()):
        stop = pytest.fail if os.environ.get("CHARLM_REQUIRE_SITE") else pytest.skip
        stop("needs Chromium on PATH, and the site from scripts/build_site.py")
    # The site is served from a sub-folder, as GitHub Pages does.
    server = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(QuietHandler, directory=ROOT)
    )
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with sync_playwright() as playwright:
        yield (
            playwright.chromium.launch(executable_path=program),
            f"http://127.0.0.1:{server.server_port}/_docs/",
        )
    server.shutdown()
    server.server_close()


@pytest.fixture
def visit(browser_and_address):
    """Open a page, and fail afterwards on any error or any request that left the site."""
    (browser, address), faults = browser_and_address, []
    page = browser.new_page()
    page.route(
        lambda url: not url.startswith(address),
        lambda route: faults.append(route.request.url) or route.abort(),
    )
    page.on(
        "console",
        lambda message: message.type == "error" and faults.append(message.text),
    )
    page.on("pageerror", faults.append)
    page.on(
        "response",
        lambda response: response.status >= 400 and faults.append(response.url),
    )
    yield lambda name: page.goto(address + name) and page
    page.close()
    assert faults == []


@pytest.mark.parametrize("name", PAGES)
def test_page(visit, name):
    page = visit(name)
    assert page.locator("h1").count() == 1 and page.locator(".katex-error").count() == 0
    assert not re.search(
        r"\$\$|\\(frac|sum|log|text|mid|gamma|beta)\b|#\|", page.evaluate(PROSE)
    )
    for output in page.locator(".cell-output").all_text_contents():
        assert not re.search(r"Traceback|Warning:|interactive\(", output)
    images = page.eval_on_selector_all(
        "main img", "all => all.map(image => [image.naturalWidth, image.alt])"
    )
    assert all(width and alt for width, alt in images)
    for link in map(
        urlsplit,
        set(page.eval_on_selector_all("a[href]", "all => all.map(a => a.href)")),
    ):
        if link.hostname == "127.0.0.1":
            target = ROOT / unquote(re.sub("/$", "/index.html", link.path)[1:])
            assert target.suffix == ".html" and target.is_file(), link.path
            assert (
                not link.fragment
                or f'id="{unquote(link.fragment)}"' in target.read_text("utf-8")
            ), link
    page.set_viewport_size({"width": 380, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_equations_are_typeset(visit):
    assert visit("chapters/smoothing.html").locator(".katex-display").count() >= 5


def test_search(visit):
    page = visit("index.html")
    page.click("#quarto-search button")
    page.fill(".aa-Input", "continuation count")
    page.locator(".aa-Item a[href*='chapters/smoothing.html']").first.wait_for(
        timeout=10_000
    )


def test_the_theme_can_be_switched(visit):
    page = visit("index.html")
    page.locator(".quarto-color-scheme-toggle").first.click()
    assert "quarto-dark" in page.get_attribute("body", "class")
