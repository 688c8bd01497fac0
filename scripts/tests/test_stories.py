"""A story, live: with its mediator on a broker, and through the commands that go with it."""

import json
import shutil
import subprocess

import dramaturg
from rig import PATIENCE, ROOT, Broker, Replica, Show, binary, environment

REACTOR = ROOT / "examples" / "reactor"


def run(folder, *words, given=None):
    command = [binary(), *words]
    return subprocess.run(
        command, input=given, capture_output=True, text=True, env=environment(folder)
    )


def test_a_story_outlives_its_mediator_and_its_engine(tmp_path):
    def wait_for(text):
        next(command for command in client if command.text == text)

    script = shutil.copytree(REACTOR, tmp_path / "reactor") / "show.xml"
    # The walk lasts until the door is shut, however slow the machine is.
    walk = '<gfxcommand hold="n">walking</gfxcommand><follow points'
    text = script.read_text().replace("<follow points", walk).replace('"20"', '"600"')
    script.write_text(text.replace('speed="1400"', 'speed="Hatch.shut ? 9000 : 1"'))
    shut = '<var name="shut" value="false"/><action signal="SHUT"><result>shut = true</result>'
    script.write_text(script.read_text().replace('<action signal="SHUT">', shut))
    with (
        Broker(tmp_path) as broker,
        Replica(tmp_path, "mediator", "--bus", broker.url) as mediator,
        Show(tmp_path, script, "--bus", broker.url, "--wait-for", "test") as show,
        dramaturg.connect("test", show.address, timeout=PATIENCE) as client,
    ):
        wait_for("walking")
        mediator.kill()
        client.send("Reactor", "TURN")
        wait_for("Reactor play grind.wav")
        client.send("Hatch", "SHUT").result(PATIENCE)
        show.restart()
        mediator.restart()
        wait_for('hud text "The engineer opens Hatch."')
        wait_for('hud text "The reactor is safe."')
        assert show.stop() == 0
        decisions = [line["text"] for line in show.replay() if line["kind"] == "mediator"]
    assert sum("fails as (dial-jams)" in text for text in decisions) == 1
    assert decisions[-1] == "the story has ended"


def test_verify_prints_inputs_with_which_sim_strands_the_story(tmp_path):
    sound = run(tmp_path, "verify", REACTOR)
    assert (sound.returncode, "was exhaustive" in sound.stdout) == (0, True)
    line = json.loads(run(tmp_path, "verify", REACTOR, "--json").stdout)
    assert (line["verdict"], line["exhaustive"], "moves" in line) == ("reachable", True, False)
    assert f"in {line['positions']} positions" in sound.stdout

    folder = shutil.copytree(REACTOR, tmp_path / "reactor")
    for name, gone in [
        ("show.xml", '<failure action="dial-jams" signal="JAM"/>'),
        ("domain.hddl", "(:action dial-jams)"),
    ]:
        (folder / name).write_text((folder / name).read_text().replace(gone, ""))
    found = run(tmp_path, "verify", folder)
    assert (found.returncode, json.loads(found.stdout)["signal"]) == (1, "TURN")
    played = run(tmp_path, "sim", folder, "--ticks", "60", "--input", "-", given=found.stdout)
    assert ("Evacuate" in played.stdout, played.stderr) == (True, "")

    listed = run(tmp_path, "verify", folder, "--json")
    line = json.loads(listed.stdout)
    assert (listed.returncode, line["verdict"], line["shortest"]) == (1, "stranded", True)
    assert line["inputs"] == [json.loads(found.stdout)]
    assert f"a visitor does {line['moves'][-1]['visitor']}\n" in found.stderr
    assert f"before tick {line['before']}." in found.stderr


def test_stubs_check_and_never_change_a_file_that_is_there(tmp_path):
    files = [shutil.copy(REACTOR / name, tmp_path) for name in ["domain.hddl", "problem.hddl"]]
    assert run(tmp_path, "stubs", *files).returncode == 0
    assert run(tmp_path, "check", tmp_path).returncode == 0
    (tmp_path / "story.xml").write_text("mine")
    assert "kept story.xml" in run(tmp_path, "stubs", *files).stderr
    assert (tmp_path / "story.xml").read_text() == "mine"
