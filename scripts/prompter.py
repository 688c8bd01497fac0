"""A room with a second witness, for sounds, for words with spaces, and for any arguments."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from device_rig import Room, call
from rig import binary, until

AGENT = """
  <agent name="P">
    <action signal="SFX" params="text"><asl>%sfxcommand(text, done='DONE');</asl></action>
    <action signal="AUD" params="text"><asl>%audcommand(text, done='DONE');</asl></action>
    <action signal="QUOTE" params="device, output, word">
      <sfxcommand done="DONE">{@device} {@output} {@word}</sfxcommand>
    </action>
    <action signal="DONE" params="outcome"><syscommand>log done {@outcome}</syscommand></action>
    <action signal="NONE"><syscommand>log none</syscommand></action>
    <action signal="ONE" params="a"><syscommand>log one {@a}</syscommand></action>
    <action signal="TWO" params="a, b"><syscommand>log two {@a},{@b}</syscommand></action>
  </agent>
"""


class Prompter(Room):
    def heard(self) -> list[str]:
        return [text for text in self.logged() if text.startswith(("none", "one", "two"))]

    def send(self, *words: str) -> None:
        call(str(binary()), "send", "P", *words, "--connect", self.address, "--timeout=60")

    def ask(self, *words: str) -> str:
        """Sends a signal that makes a command, and returns how that ended."""
        before = len(self.logged("done"))
        self.send(*words)
        return until(lambda: self.logged("done")[before:], f"the end of {words}")[0].split()[1]


@contextmanager
def prompter(folder: Path, xml: str, *flags: str, venue: str = "") -> Iterator[Prompter]:
    if venue:
        (folder / "venue.xml").write_text(f"<venue>{venue}</venue>")
        flags += ("--venue", str(folder / "venue.xml"))
    with Prompter(folder, xml + AGENT, *flags) as show:
        yield show
