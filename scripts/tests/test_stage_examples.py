"""The small examples ask nothing of the stage that it cannot do. The large ones are played."""

import json
import re
import shutil
from xml.etree import ElementTree

import pytest

from device_rig import call
from rig import ROOT, binary
from stage_rig import rehearsing

# It holds nothing, so that sounds and subtitles do not wait for each other.
HASTY = """<agent name="Hasty">
  <action signal="gfx" params="text"><asl>%gfxcommand(text, hold=false, done='OVER');</asl></action>
  <action signal="aud" params="text"><asl>%audcommand(text, hold=false, done='OVER');</asl></action>
  <action signal="OVER" params="outcome"><asl>%send('SYSTEM', 'DONE', outcome);</asl></action>
</agent>"""


def commands(example):
    """What it tells a stage in half a minute, on the signals of each of its own tests."""
    given = {}
    files = sorted(example.rglob("*.test.xml"))
    for test in (test for file in files for test in ElementTree.parse(file).iter("test")):
        inputs = ""
        for at, send in enumerate(test.iter("send"), 1):
            args = json.loads(f"[{send.get('args', '')}]".replace("'", '"'))
            inputs += json.dumps({"tick": 30 * at, **send.attrib, "args": args}) + "\n"
        printed = call(str(binary()), "sim", example, "--ticks=1800", "--input=-", stdin=inputs)
        lines = map(json.loads, printed.splitlines())
        given |= {it["text"]: it["kind"] for it in lines if it["kind"] in ("gfx", "aud")}
    return given


@pytest.mark.parametrize("name", ["heist", "kitchen", "range", "reactor", "starter"])
def test_the_stage_has_each_command_and_each_sound(page, tmp_path, name):
    folder = shutil.copytree(ROOT / "examples" / name, tmp_path / "show")
    given = commands(folder)
    assert len(given) >= 3
    show = re.search(r"<show .*?>(.*)</show>", (folder / "show.xml").read_text("utf-8"), re.S)[1]
    with rehearsing(page, tmp_path, show + HASTY) as stage:
        stage.open()
        for text, kind in given.items():
            stage.client.send("Hasty", kind, text)
        outcomes = [stage.hear("DONE")[0] for _ in given]
        assert stage.problems() == []
        assert "ok" in outcomes
        assert "timeout" not in outcomes
