"""The add-on in the real Godot, headless, against a running show."""

import json
import subprocess
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

import dramaturg
from rig import PATIENCE, ROOT, Relay, Show, environment, until

HERE = Path(__file__).parent
SEA = ROOT / "examples" / "sea-creatures"


class Game:
    def __init__(self, process):
        self.events, self.complaints, self.peers, self.count = [], [], {}, 0
        self.process = process
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        for line in self.process.stdout:
            event = json.loads(line) if line.startswith("{") else {}
            if "peers" in event:
                self.peers, self.count = event["peers"], event["count"]
            elif event:
                self.events.append(event)
            elif "ERROR" in line:
                self.complaints.append(line)

    def started(self):
        return [event["started"] for event in self.events if "started" in event]

    def wait(self, condition, what):
        def is_met():
            assert not self.complaints
            return condition()

        return until(is_met, what)

    def hear(self, text, times=1):
        self.wait(lambda: self.started().count(text) >= times, text)


@contextmanager
def playing(folder, address, *arguments, script=("--script", "tests/puppet.gd")):
    command = [
        "godot",
        "--headless",
        "--max-fps",
        "20",
        "--path",
        HERE.parent,
        *script,
        "--",
        SEA,
        *arguments,
    ]
    variables = environment(folder) | {"DRAMATURG_CONNECT": address}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=variables
    ) as process:
        game = Game(process)
        try:
            yield game
        finally:
            process.kill()
    assert not game.complaints


@pytest.fixture
def rig(tmp_path):
    with (
        Show(tmp_path, HERE / "show.xml") as show,
        Relay(show.port) as relay,
        playing(tmp_path, relay.address, "areas") as game,
        dramaturg.connect("tester", show.address, kinds=["none"], timeout=PATIENCE) as client,
    ):
        game.wait(lambda: len(game.peers) == 3, "the peers")
        yield show, relay, game, client


def near(found, wanted):
    return found == pytest.approx(wanted, abs=0.01)


def test_agents_are_mirrored_as_nodes_and_what_they_touch_is_reported(rig):
    _, _, game, client = rig
    game.wait(lambda: game.peers["Minnow"]["visible"], "the minnow to be shown")
    game.wait(lambda: game.peers["Minnow"]["clip"] == "swim", "the minnow to swim")
    assert near(game.peers["Minnow"]["at"], [1, 2, 3])
    assert near(game.peers["Minnow"]["ahead"], [0.866, 0.5, 0])
    assert game.peers["Crate"]["label"] == "Crate"
    assert not [text for text in game.started() if text.startswith("felt")]

    client.set("Minnow", "location", dramaturg.Vector(-3000, 0, 100))
    game.hear("felt Minnow Crate")
    game.hear("felt Crate Minnow")
    client.send("Game", "SAY", "world hide Crate")
    game.hear("lost Minnow Crate")
    game.wait(lambda: not game.peers["Crate"]["visible"], "the crate to go")

    # The game's own physics drops the ball, and the show follows.
    poses = client.watch_poses()
    client.send("Game", "SAY", "drop")
    game.hear("felt Ball floor")
    until(
        lambda: (it := poses.get("Ball")) and it.location.x > 0 and it.location.y < 120, "the ball"
    )
    assert poses["Ball"].location.x == pytest.approx(20_000, abs=200)

    client.send("Game", "SAY", "system destroy Minnow")
    game.wait(lambda: "Minnow" not in game.peers, "the minnow to go")
    client.send("Game", "RESTART")
    game.wait(lambda: "Minnow" in game.peers and game.peers["Crate"]["visible"], "a fresh start")


def test_holds_are_kept_and_outcomes_reported(rig):
    _, _, game, client = rig
    client.send("Narrator", "NARRATE")
    game.hear("slow story")
    client.send("Game", "SAY", "aside")
    game.hear("aside")
    assert "bow" not in game.started()
    client.send("Game", "SAY", "release")
    game.hear("narrated ok")
    assert game.started()[-3:] == ["release", "bow", "narrated ok"]

    client.send("Narrator", "HURRY")
    game.hear("narrated timeout")
    game.hear("curtain")
    client.send("Narrator", "DO", "Minnow play swim")
    game.hear("narrated ok", 2)
    client.send("Narrator", "DO", "Minnow play fly")
    client.send("Narrator", "DO", "Minnow set character ../sea-creatures/models/fish.glb")
    game.hear("narrated failed", 2)


def test_nothing_is_lost_or_repeated_when_the_link_breaks_or_the_show_dies(rig):
    show, relay, game, client = rig
    for number in range(30):
        client.send("Game", "SAY", f"count {number}").result(PATIENCE)
        if number % 7 == 3:
            relay.cut()
        if number == 20:
            show.restart()
    client.send("Game", "SAY", 'echo "naïve 🐟"')
    heard = game.wait(lambda: [it for it in game.started() if it.startswith("heard")], "the echo")
    assert json.loads(heard[0][6:]) == ["naïve 🐟\v\x01\\v", 0.1, True, [1, 2, 3]]
    client.send("Game", "TALLY")
    game.hear(f"tally {json.dumps(list(range(30)), separators=(',', ':'))}")
    assert [it for it in game.started() if it.startswith("count")] == [
        f"count {n}" for n in range(30)
    ]

    client.send("Game", "SAY", "stray")
    refusal = game.wait(lambda: [it for it in game.events if "refused" in it], "a refusal")
    assert "Nobody" in refusal[0]["refused"]


def test_godot_reads_the_sea_creatures_and_their_flock(tmp_path):
    with Show(tmp_path, SEA) as show, playing(tmp_path, show.address) as game:
        game.wait(
            lambda: game.count == 206 and game.peers["Fish2"]["clip"] == "swim", "the creatures"
        )
        game.wait(lambda: all(it["visible"] for it in game.peers.values()), "all to be shown")
        assert not [name for name, peer in game.peers.items() if peer["label"]]
        clips = [game.peers[name]["clip"] for name in ("Rover", "Elasmosaur", "Clam", "Tank")]
        assert clips == ["run", "swim", "breathe", "sway"]
        first = game.peers["Fish2"]["at"]
        game.wait(lambda: not near(game.peers["Fish2"]["at"], first), "a fish to move")


def test_the_viewer_joins_a_show(tmp_path):
    with (
        Show(tmp_path, HERE / "show.xml") as show,
        playing(tmp_path, show.address, script=()) as game,
        dramaturg.connect("tester", show.address, observer=True, timeout=PATIENCE) as client,
    ):
        # It fails for as long as no client is there to take it.
        def is_played():
            assert not game.complaints
            client.send("Narrator", "DO", "Minnow play swim")
            while not (text := client.receive(PATIENCE)).text.startswith("narrated"):
                text.finish()
            text.finish()
            return text.text == "narrated ok"

        until(is_played, "the viewer to play a clip")
