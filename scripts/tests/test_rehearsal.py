"""An author's round: test, monkey, edit live, start in the middle, and keep a run as a test."""

import json
import re
import shlex
import shutil
import subprocess

import pytest
from junitparser import JUnitXml

import dramaturg
from device_rig import Receiver
from rig import PATIENCE, ROOT, Show, binary, environment, until

PLAY = """<show name="Play" rate="50">
  <client name="dome" kind="gfx" required="y"/>
  <device name="lamp" protocol="sacn" host="LAMP" universe="1" channel="1"/>
  <agent name="Plot">
    <var name="act" value="0"/>
    <var name="ever" value="0" persist="y"/>
    <init><gfxcommand>make set</gfxcommand></init>
    <action signal="START"><gfxcommand>overture</gfxcommand></action>
    <action signal="RESUMED"><gfxcommand>resumed</gfxcommand></action>
    <action signal="NEXT">
      <asl>act++; ever++;</asl>
      <gfxcommand keep="title">act {@act}</gfxcommand>
      <sfxcommand>lamp set {= act * 20}%</sfxcommand>
      <syscommand>record acts {@ever}</syscommand>
    </action>
    <action signal="SPEAK"><gfxcommand done="SPOKEN" timeout="9000">speech</gfxcommand></action>
    <action signal="SPOKEN" params="how">
      <gfxcommand>spoken {@how} {= %random()}</gfxcommand>
    </action>
  </agent>
</show>"""

TESTS = """<test name="to act three">
  <answer command="speech" after="500"/>
  <repeat times="3"><send to="Plot" signal="NEXT"/><wait time="1800"/></repeat>
  <send to="Plot" signal="SPEAK"/>
  <checkpoint name="act three"/>
  <expect that="Plot.act eq 4"/>
  <checkpoint name="never"/>
</test>"""


def run(folder, *words, status=0):
    command = [binary(), *map(str, words)]
    done = subprocess.run(
        command,
        cwd=folder,
        env=environment(folder),
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert done.returncode == status, done.stdout[-3000:] + done.stderr
    return done.stdout + done.stderr


def hear(client, count):
    texts = []
    for _ in range(count):
        command = client.receive(PATIENCE)
        command.finish()
        texts.append(command.text)
    return texts


def shines(lamp, level):
    lamp.first(lambda packet: packet[-512] == level)


@pytest.fixture
def lamp(tmp_path):
    with Receiver() as receiver:
        (tmp_path / "show.xml").write_text(PLAY.replace("LAMP", receiver.address))
        yield receiver


def perform(folder, acts, *flags):
    """Plays so many acts and a speech, and gives the tick that began each act."""
    with Show(folder, folder, *flags) as show, dramaturg.connect("dome", show.address) as dome:
        for _ in range(acts):
            assert dome.send("Plot", "NEXT").result(PATIENCE)
            # The next one is in a later tick.
            while not hear(dome, 1)[0].startswith("act"):
                pass
        dome.send("Plot", "SPEAK")
        assert [text[:6] for text in hear(dome, 2)] == ["speech", "spoken"]
        assert show.stop() == 0
        return [line["tick"] for line in show.replay() if re.match(r"act \d", line["text"])][-acts:]


def test_a_run_starts_at_a_checkpoint_with_its_lights_and_kept_commands(tmp_path, lamp):
    (tmp_path / "show.test.xml").write_text(TESTS)
    with Show(tmp_path, tmp_path, "--from", "act three", "--watch") as show:
        until(lambda: "bridge has connected" in show.said(), "it to wait for the dome")
        assert "another run is using" in run(
            tmp_path, "run", ".", "--journal=journal", "--from=act three", status=2
        )
        # An edit while it waits must not take it back to the start.
        script = tmp_path / "show.xml"
        script.write_text(script.read_text().replace(">act {", ">scene {"))
        with dramaturg.connect("dome", show.address) as dome:
            assert [text[:9] for text in hear(dome, 3)] == ["make set", "act 3", "spoken ok"]
            shines(lamp, 153)
            until(lambda: "the edited show runs" in show.said(), "the edit")
            dome.send("Plot", "NEXT")
            assert hear(dome, 1) == ["scene 4"]
            shines(lamp, 204)
        assert show.stop() == 0
    lines = [json.loads(line) for line in run(tmp_path, "replay", "journal/rehearsal").splitlines()]
    assert lines[0]["tick"] == 3 * 1800 * 50 + 5
    assert [line["text"] for line in lines[1:]] == ["scene 4", "lamp set 80%", "acts 4"]


def test_a_run_starts_at_a_tick_and_leaves_the_shows_own_journal_alone(tmp_path, lamp):
    ticks = perform(tmp_path, 4)

    def stored():
        files = [*(tmp_path / "journal").iterdir(), tmp_path / "journal/tables/acts.csv"]
        return {file: file.read_bytes() for file in files if file.is_file()}

    before = stored()
    for act in [2, 1]:
        list(lamp.waiting())
        with Show(tmp_path, tmp_path, "--from", str(ticks[act - 1])) as show:
            with dramaturg.connect("dome", show.address) as dome:
                assert hear(dome, 2) == ["make set", f"act {act}"]
                shines(lamp, 51 * act)
                dome.send("Plot", "NEXT")
                assert hear(dome, 1) == [f"act {act + 1}"]
            assert show.stop() == 0
        rows = (tmp_path / "journal/rehearsal/tables/acts.csv").read_text("utf-8-sig").splitlines()
        assert [row.split(",")[-1] for row in rows] == [str(act + 1)]
    assert stored() == before

    (tmp_path / "show.test.xml").write_text(TESTS)
    for place, says in [
        (10**9, "has no tick"),
        ("act thre", "did you mean act three?"),
        ("never", "the test fails before its checkpoint"),
    ]:
        assert says in run(tmp_path, "run", ".", "--journal=journal", "--from", place, status=2)


def test_a_stretch_of_a_journal_is_a_test(tmp_path, lamp):
    first, second = perform(tmp_path, 3), perform(tmp_path, 2)

    def save(name, *flags, status=0):
        return run(
            tmp_path,
            "replay",
            "journal",
            "--save-test",
            f"tests/{name}.test.xml",
            *flags,
            status=status,
        )

    save("last")
    save("start", "--from-tick", 0, "--to-tick", first[0])
    save("middle", "--from-tick", first[1], "--to-tick", first[2] + 5)
    assert "started afresh" in save("both", "--from-tick", 0, status=2)
    assert "cannot write" in save("last", status=2)
    assert "no tick" in save("none", "--from-tick", 10**9, status=2)
    last = (tmp_path / "tests/last.test.xml").read_text()
    assert f'<tick number="{second[0]}">' in last
    assert f'<tick number="{first[0]}">' not in last
    assert '<send to="Plot" signal="NEXT"/>' in last

    shutil.rmtree(tmp_path / "journal")
    assert run(tmp_path, "test", ".").endswith("3 passed, 0 failed\n")
    script = tmp_path / "show.xml"
    script.write_text(script.read_text().replace("act * 20", "%min(act, 2) * 20"))
    said = run(tmp_path, "test", ".", status=1)
    assert 'no command "lamp set 60%" came' in said
    assert said.endswith("2 passed, 1 failed\n")


def test_the_first_format_of_recording_is_still_read(tmp_path, lamp):
    shutil.copy(ROOT / "tests/samples/1/play.test.xml", tmp_path)
    assert run(tmp_path, "test", ".").endswith("1 passed, 0 failed\n")


def test_an_edit_keeps_variables_states_waits_and_clients_and_is_replayed(tmp_path):
    agent = """<agent name="A"><var name="n" value="0"/>
      <state name="before"><action signal="GO"><become state="after"/></action></state>
      <state name="after">
        <enter><asl>n++;</asl><wait time="9000" key="k"/><gfxcommand>late</gfxcommand></enter>
        <action signal="ASK">
          <gfxcommand>old {@n} {@STATE} {= %timeLeft('k') gt 8000}</gfxcommand>
        </action>
      </state></agent>"""
    (tmp_path / "show.xml").write_text('<show><include file="a.xml"/></show>')
    script = tmp_path / "a.xml"
    script.write_text(agent)
    with (
        Show(tmp_path, tmp_path, "--watch") as show,
        dramaturg.connect("dome", show.address) as dome,
    ):
        dome.send("A", "GO").result(PATIENCE)

        def ask():
            dome.send("A", "ASK")
            return hear(dome, 1)[0]

        assert ask() == "old 1 after true"
        script.write_text(agent.replace("old {@n}", "broken {@m}"))
        until(lambda: "a.xml:6:" in show.said(), "the error")
        assert ask() == "old 1 after true"
        script.write_text(
            agent.replace("old", "new").replace("<var", '<var name="m" value="0"/><var')
        )
        until(lambda: "the edited show runs" in show.said(), "the edit")
        assert ask() == "new 1 after true"
        assert show.stop() == 0
        assert [line["words"][0] for line in show.replay()] == ["old", "old", "new"]
    assert "was edited" in run(
        tmp_path, "replay", "journal", "--from-tick=0", "--save-test=a.test.xml", status=2
    )


def test_a_monkey_finds_fog_that_a_reset_leaves_on(tmp_path):
    run(tmp_path, "new", "room", "--example", "escape-room")
    flags = ["--monkey", "--filter=monkey", "--junit=out.xml"]
    assert run(tmp_path, "test", "room", *flags).endswith("1 passed, 0 failed\n")
    reveal = tmp_path / "room/reveal.xml"
    off = "<sfxcommand>fog off</sfxcommand>"
    sound = reveal.read_text()
    reveal.write_text(
        sound.replace(f"<exit>{off}</exit>", "").replace(
            "<sfxcommand>chest on", f"{off}<sfxcommand>chest on"
        )
    )
    said = run(tmp_path, "test", "room", *flags, status=1)
    assert "the fog is never on for more than ten seconds" in said
    [saved] = (tmp_path / "room").glob("monkey-*.jsonl")
    assert len(saved.read_text().splitlines()) <= 6

    shown = run(tmp_path, *shlex.split(re.search(r"dramaturg (sim .*)", said)[1]))
    assert "fog on" in shown
    assert "fog off" not in shown
    (tmp_path / "room/kept.test.xml").write_text(
        re.search(r"<test .*", said)[0].replace("…", "kept")
    )
    assert "more than ten seconds" in run(tmp_path, "test", "room", "--filter=kept", status=1)
    reveal.write_text(sound)
    run(tmp_path, "test", "room", "--filter=kept")

    [[case]] = JUnitXml.fromfile(str(tmp_path / "out.xml"))
    assert case.name.startswith("monkey: ")
    assert saved.name in case.result[0].text


def test_junit_and_the_cases_that_no_test_reached(tmp_path, lamp):
    (tmp_path / "show.test.xml").write_text("""
      <test name="a &lt;&amp;&quot; é">
        <send to="Plot" signal="NEXT"/><expect command="act 1"/>
      </test>
      <test name="b">
        <send to="Plot" signal="SPOKEN" args="'&#1;]]&gt;'"/><expect command="x"/>
      </test>""")
    said = run(tmp_path, "test", ".", "--junit", "out.xml", status=1)
    assert (
        """tests reached 4 of 6 cases, but not:
  show.xml:9:6  Plot, action RESUMED
  show.xml:16:6  Plot, action SPEAK
"""
        in said
    )
    lines = map(json.loads, run(tmp_path, "test", ".", "--json", status=1).splitlines())
    assert [line["line"] for line in lines if "unreached" in line] == [9, 16]

    results = JUnitXml.fromfile(str(tmp_path / "out.xml"))
    assert (results.name, results.tests, results.failures) == ("Play", 2, 1)
    [[good, bad]] = results
    assert (good.name, good.is_passed, bad.is_passed) == ('a <&" é', True, False)
    assert 'no command "x" came' in bad.result[0].message
    assert "cannot write" in run(tmp_path, "test", ".", "--junit", "no/where.xml", status=2)
