"""A stage in Chromium, on a show that passes on whatever a test tells it to."""

import base64
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, expect

import dramaturg
from rig import PATIENCE, Relay, Show, until

# Chromium draws in software here, so the picture is small and the frames are few.
WIDTH, HEIGHT = 240, 180
THRIFTY = "fps=8&resolution=1"

SIGNALS = {
    "STEER": "x, y",
    "KEY_DOWN": "key",
    "KEY_UP": "key",
    "DRAG": "dx, dy",
    "CLICK": "agent, origin, direction",
    "STICK": "stick, x, y",
    "BUTTON_DOWN": "button",
    "BUTTON_UP": "button",
    "DONE": "outcome",
}
ECHOES = "".join(
    f"""<action signal="{signal}" params="{params}">
          <command kind="echo" hold="n">{{= %json(['{signal}', {params}])}}</command>
        </action>"""
    for signal, params in SIGNALS.items()
)
PROMPTER = f"""<agent name="SYSTEM">{ECHOES}
  <action signal="gfx" params="text"><asl>%gfxcommand(text, done='DONE');</asl></action>
  <action signal="aud" params="text"><asl>%audcommand(text, done='DONE');</asl></action>
  <action signal="sfx" params="text"><asl>%sfxcommand(text, done='DONE');</asl></action>
  <action signal="TELL" params="whom text">
    <asl>%gfxcommand(text, to=whom, done='DONE');</asl>
  </action>
  <action signal="RESTART"><syscommand>restart</syscommand></action>
</agent>"""

DECODE = """async (png) => {
  const bytes = Uint8Array.from(atob(png), (letter) => letter.charCodeAt(0));
  const image = await createImageBitmap(new Blob([bytes]));
  const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
  pen.drawImage(image, 0, 0);
  const { data } = pen.getImageData(0, 0, image.width, image.height);
  return btoa(data.reduce((all, byte) => all + String.fromCharCode(byte), ""));
}"""

Colour = tuple[int, ...]


class Picture:
    """What is on the screen, with all of the page's layers."""

    def __init__(self, page: Page) -> None:
        data = base64.b64decode(page.evaluate(DECODE, base64.b64encode(page.screenshot()).decode()))
        self.pixels = [tuple(data[at : at + 3]) for at in range(0, len(data), 4)]

    def at(self, x: float, y: float) -> Colour:
        """From 0 0 at the top left, to 1 1."""
        return self.pixels[int(y * HEIGHT) * WIDTH + int(x * WIDTH)]

    def count(self, is_counted: Callable[[Colour], bool]) -> int:
        return sum(map(is_counted, self.pixels))


def is_red(colour: Colour) -> bool:
    return colour[0] > 110 and max(colour[1:]) < 0.5 * colour[0]


class Rehearsal:
    def __init__(self, page: Page, show: Show, relay: Relay, client: dramaturg.Client) -> None:
        self.page, self.show, self.relay, self.client = page, show, relay, client

    def open(self, query: str = "") -> None:
        self.page.goto(f"http://{self.relay.address}/stage/?{THRIFTY}&{query}")
        expect(self.page.locator("#status")).to_be_empty()

    def hear(self, signal: str) -> list[Any]:
        """The arguments of the next such signal that SYSTEM gets."""
        while command := self.client.receive(PATIENCE):
            command.finish()
            if (said := json.loads(command.text))[0] == signal:
                return list(said[1:])
        raise TimeoutError(f"gave up waiting for {signal}")

    def attempt(self, text: str, kind: str = "gfx") -> str:
        self.client.send("SYSTEM", kind, text)
        return str(self.hear("DONE")[0])

    def do(self, *texts: str, kind: str = "gfx") -> None:
        for text in texts:
            assert self.attempt(text, kind) == "ok", self.problems()

    def make(self, name: str, asset: str, *settings: str, role: str = "character") -> None:
        self.do(f"system make {name} as {role}", f"{name} set character {asset}")
        self.do(
            *(f"{name} {it}" for it in settings), f"world add agent {name}", f"world show {name}"
        )

    def problems(self) -> list[str]:
        return self.page.locator("#problem-list li").all_text_contents()

    def see(self, is_right: Callable[[Picture], bool], what: str) -> Picture:
        return until(lambda: it if is_right(it := Picture(self.page)) else None, what)


@contextmanager
def rehearsing(page: Page, folder: Path, declarations: str, *flags: str) -> Iterator[Rehearsal]:
    """The show's files are in `folder`/show."""
    (folder / "show").mkdir(exist_ok=True)
    (folder / "show" / "show.xml").write_text(f"<show>{declarations}{PROMPTER}</show>")
    page.set_viewport_size({"width": WIDTH, "height": HEIGHT})
    with (
        Show(folder, folder / "show", *flags) as show,
        Relay(show.port) as relay,
        dramaturg.connect("prompter", show.address, kinds=["echo"], timeout=PATIENCE) as client,
    ):
        yield Rehearsal(page, show, relay, client)
        page.goto("about:blank")
