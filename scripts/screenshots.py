"""Takes the manual's pictures from running shows: all, or those that are named.

cargo build && source scripts/tools.sh && need_python && python scripts/screenshots.py [NAME…]

It needs Chromium, and the fonts Inter and JetBrains Mono. It takes about two minutes.
"""

import json
import sys
import tempfile
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, expect, sync_playwright

from browser import launch
from rig import PATIENCE, ROOT, Show, until

FOLDER = ROOT / "docs" / "images"
# A large picture is slow to draw in software, so the stage draws only when it is told to.
ON_CUE = """if (location.pathname === "/stage/") {
  const request = requestAnimationFrame;
  let waiting = [];
  requestAnimationFrame = (draw) => (draw.name === "frame" ? waiting.push(draw) : request(draw));
  window.drawFrame = () => waiting.splice(0).forEach((draw) => draw());
}"""


def ask(show: Show, route: str, body: object = None) -> dict[str, Any]:
    data = None if body is None else json.dumps(body).encode()
    url = f"http://{show.address}/v1/console/{route}"
    with urllib.request.urlopen(url, data, timeout=PATIENCE) as answer:
        return dict(json.load(answer))


def signal(show: Show, to: str, name: str, *args: str) -> None:
    ask(show, "send", {"signal": {"to": to, "name": name, "args": args}})


def put(show: Show, agent: str, **variables: str) -> None:
    for variable, value in variables.items():
        ask(show, "send", {"set": {"agent": agent, "variable": variable, "value": value}})


@contextmanager
def visiting(page: Page, example: str, path: str) -> Iterator[Show]:
    script, flags = ROOT / "examples" / example, ("--mock", "*", "--sound", "off")
    with tempfile.TemporaryDirectory() as folder, Show(Path(folder), script, *flags) as show:
        until(lambda: "running from" in show.said(), "the start")
        page.goto(f"http://{show.address}/{path}")
        yield show
        page.goto("about:blank")


def draw(page: Page, show: Show) -> None:
    """Pauses the show, and has the stage draw it."""
    ask(show, "control", "pause")
    # On a busy machine the page can be seconds behind.
    page.wait_for_timeout(12000)
    page.frames[-1].evaluate("drawFrame()")
    # A screenshot waits for the drawing to end.
    page.screenshot(type="jpeg")


def save(page: Page, file: str) -> None:
    page.mouse.move(0, 0)
    page.screenshot(path=FOLDER / file, quality=88 if file.endswith(".jpg") else None)


def console(page: Page) -> None:
    with visiting(page, "sea-creatures", "console/?resolution=1#stage") as show:
        put(show, "Rover", location="-900 1750 900", orientation="6 0 0")
        stage = page.frame_locator("#stage iframe")
        expect(stage.locator("#radar .blip")).to_have_count(4)
        page.get_by_label("Filter the stream").fill("-radar -news -dome")
        page.get_by_label("Filter the stream").blur()
        # The elasmosaur then swims across the view.
        while ask(show, "frame")["state"]["seconds"] < 29.4:
            page.wait_for_timeout(100)
        draw(page, show)
        ask(show, "control", "start")
        expect(page.locator("#phase")).to_have_text("Running")
        save(page, "console.jpg")


def training(page: Page) -> None:
    with visiting(page, "training", "stage/?resolution=1") as show:
        expect(page.locator("#title")).to_contain_text("Hostage rescue")
        page.evaluate("drawFrame()")
        expect(page.locator("#crosshair i")).to_be_visible()
        put(show, "Head", location="-3400 1650 5200", orientation="82 2 0")
        put(show, "Instructor", location="800 0 8200", orientation="-140 0 0")
        signal(show, "Door", "PUSH")
        expect(page.locator("#subtitle")).to_contain_text("They are moving her")
        draw(page, show)
        save(page, "training.jpg")


def why(page: Page) -> None:
    with visiting(page, "training", "console/#floor") as show:
        put(show, "Head", location="1200 1650 6000", orientation="90 0 0")
        signal(show, "Door", "PUSH")
        expect(page.locator("#stream")).to_contain_text("hazer pulse")
        page.get_by_label("Filter the stream").fill("beacon set red")
        page.locator("#stream .line").last.click()
        page.locator("#why button.tick").first.click()
        expect(page.get_by_role("button", name="Back to live")).to_be_visible()
        page.wait_for_timeout(2000)
        save(page, "why.png")


def plot(page: Page) -> None:
    with visiting(page, "heist", "console/#plot") as show:
        expect(page.locator("#graph .current").first).to_contain_text("go ann roof cellar")
        signal(show, "Doors", "BAR", "vault")
        expect(page.locator("#mediator")).to_contain_text("The new plan")
        expect(page.locator("#graph .current").first).to_contain_text("go ann cellar office")
        save(page, "plot.png")


def operator(page: Page) -> None:
    with visiting(page, "escape-room", "operator/") as show:
        signal(show, "Game", "BEGIN", "Owls")
        signal(show, "Countdown", "ADD", "-1100")
        signal(show, "Reveal", "SOLVED")
        expect(page.get_by_text("Solved", exact=True)).to_be_visible()
        page.wait_for_timeout(2000)
        save(page, "operator.png")


def main() -> None:
    pictures = {it.__name__: it for it in (console, training, why, plot, operator)}
    FOLDER.mkdir(exist_ok=True)
    with sync_playwright() as playwright, launch(playwright) as browser:
        page = browser.new_page(viewport={"width": 1360, "height": 765})
        page.set_default_timeout(PATIENCE * 1000)
        page.add_init_script(ON_CUE)
        for name in sys.argv[1:] or pictures:
            pictures[name](page)


if __name__ == "__main__":
    main()
