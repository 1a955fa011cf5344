import os
import shutil

import pytest


@pytest.fixture(scope="package")
def browser():
    if not (path := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report as Kubeflow and MLflow do, in a sandbox. It must log no error, and fetch nothing."""
    page, faults = browser.new_page(viewport={"width": 1280, "height": 900}), []
    page.set_default_timeout(90_000)
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith("file:") or faults.append(request.url))

    def show(html):
        (tmp_path / "report.html").write_text(html, encoding="utf-8")
        (tmp_path / "host.html").write_text(
            '<iframe sandbox="allow-scripts" src="report.html" width="1240" height="860"></iframe>'
        )
        page.goto((tmp_path / "host.html").as_uri())
        frame = page.query_selector("iframe").content_frame()
        frame.wait_for_selector("body[aria-busy=false]")
        assert not faults
        assert frame.evaluate("origin") == "null"
        return frame

    yield show
    page.close()
    assert not faults
