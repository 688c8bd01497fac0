"""Fixtures for tests of the pages: Debian's Chromium, driven by Playwright."""

import os
import shutil
from collections.abc import Iterator

import pytest
from playwright.sync_api import Browser, ConsoleMessage, Page, Playwright, expect, sync_playwright

from rig import PATIENCE

FLAGS = [
    # WebGL2 with no graphics card, a camera with no hardware, and sound with no click.
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    # A page is put together far more cheaply with no pretence of a card.
    "--disable-gpu-compositing",
    "--use-fake-device-for-media-stream",
    "--use-fake-ui-for-media-stream",
    "--autoplay-policy=no-user-gesture-required",
    "--mute-audio",
]

expect.set_options(timeout=PATIENCE * 1000)


def launch(playwright: Playwright) -> Browser:
    """`CHROMIUM` names another program than the `chromium` that is on PATH."""
    program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    assert program, "the pages need chromium on PATH"
    return playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    """Playwright holds the thread's event loop while this lasts, and other tests need their own."""
    with sync_playwright() as playwright, launch(playwright) as browser:
        yield browser


@pytest.fixture
def page(browser: Browser) -> Iterator[Page]:
    """A tab with no cookies. An uncaught error, or a breach of its policy, fails the test."""
    context = browser.new_context(viewport={"width": 1280, "height": 800})
    context.set_default_timeout(PATIENCE * 1000)
    page, faults = context.new_page(), list[str]()

    def listen(message: ConsoleMessage) -> None:
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    page.on("pageerror", lambda error: faults.append(error.stack or error.message))
    page.on("console", listen)
    yield page
    context.close()
    assert not faults
