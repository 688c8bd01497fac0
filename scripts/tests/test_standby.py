"""Two engines on a real broker, as those who run them see it. test_faults.py has the drills."""

import subprocess
from contextlib import ExitStack

import pytest

from device_rig import dramaturg
from faults.troupe import Troupe
from rig import PATIENCE, ROOT, Broker, Replica, free_port, metric, until

LIBRARY = (ROOT / "clients" / "javascript" / "src" / "dramaturg.js").as_uri()
COUNTER = """<show name="Counter"><agent name="A"><var name="n" value="0" persist="y"/>
  <action signal="ADD"><asl>n++;</asl><gfxcommand hold="n">count {@n}</gfxcommand>
    <syscommand>record counts {@n}</syscommand></action>
  <action signal="STOP"><syscommand>log goodbye</syscommand></action>
</agent></show>"""


@pytest.fixture
def troupe(tmp_path):
    (tmp_path / "show.xml").write_text(COUNTER)
    with ExitStack() as stack:
        troupe = Troupe(stack, tmp_path, 1, is_wired=False)
        troupe.stage(tmp_path, "--checkpoint-every", "0.5")
        yield troupe


def add(folder, *where):
    done = dramaturg(folder, "send", "A", "ADD", "--timeout", PATIENCE, *where)
    assert done.returncode == 0, done.stderr


def said(troupe):
    return [line["text"] for line in troupe.replay("Counter") if line["kind"] in ("gfx", "log")]


def test_send_outlasts_a_frozen_leader_and_a_dead_one_and_both_engines_have_the_table(
    troupe, tmp_path
):
    first, second = troupe.cast()
    until(lambda: metric(second, "standby_verified_total"), "a hash to be checked")
    add(tmp_path, "--connect", troupe.address)
    with first.frozen():
        add(tmp_path, "--connect", troupe.address)
    until(lambda: "another engine has taken over" in first.said(), "the fence")
    troupe.cast()[0].kill()
    add(tmp_path, "--bus", troupe.bus)
    next(it for it in troupe.engines if it.process.poll()).restart()
    troupe.cast()

    assert troupe.shut_down() == []
    assert said(troupe) == ["count 1", "count 2", "count 3", "goodbye"]
    for journal in ("journal0", "journal1"):
        rows = (tmp_path / journal / "tables" / "counts.csv").read_text("utf-8-sig").splitlines()
        assert [row.split(",")[2] for row in rows] == ["1", "2", "3"]


def test_a_leader_that_is_stopped_leaves_the_show_to_its_standby_and_the_last_stops_it(
    troupe, tmp_path
):
    first, second = troupe.cast()
    assert first.stop() == 0
    add(tmp_path, "--connect", troupe.address)
    assert second.stop() == 0
    assert said(troupe) == ["count 1", "goodbye"]


def test_a_standby_that_is_stopped_leaves_the_show_alone(troupe, tmp_path):
    first, second = troupe.cast()
    assert second.stop() == 0
    add(tmp_path, "--connect", first.address)
    assert said(troupe) == ["count 1"]


def test_a_javascript_client_has_each_command_once_across_a_takeover(troupe, tmp_path):
    code = f"""import {{ connect }} from "{LIBRARY}";
      const client = await connect("screen", {{ address: "{troupe.address}", timeoutMs: 60000 }});
      console.log("joined");
      for await (const command of client) console.log(command.text);"""
    node = ["node", "--experimental-websocket", "--input-type=module", "--eval", code]
    with subprocess.Popen(node, stdout=subprocess.PIPE, text=True) as screen:
        try:
            assert screen.stdout.readline() == "joined\n"
            add(tmp_path, "--connect", troupe.address)
            with troupe.cast()[0].frozen():
                add(tmp_path, "--connect", troupe.address)
                add(tmp_path, "--connect", troupe.address)
                seen = [screen.stdout.readline() for _ in range(3)]
        finally:
            screen.kill()
    assert seen == ["count 1\n", "count 2\n", "count 3\n"]


def test_an_engine_with_a_standby_and_a_lone_one_do_not_mix(troupe, tmp_path):
    def story(*flags):
        return ["story", tmp_path, "--listen", "127.0.0.1:0", "--bus", troupe.bus, *flags]

    done = dramaturg(tmp_path, "serve", *story())
    assert (done.returncode, "start each of its engines with --standby" in done.stderr) == (2, True)
    assert troupe.shut_down() == []
    with Replica(tmp_path, "story", str(tmp_path), "--bus", troupe.bus) as lone:
        until(lambda: " is at " in lone.said(), "the lone engine")
        done = dramaturg(tmp_path, "serve", *story("--standby", "--journal", tmp_path / "other"))
    assert (done.returncode, "already running" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("words", "why"),
    [
        ("run . --standby", "is for `serve story`"),
        ("serve story . --standby", "needs --bus"),
        ("serve story . --standby --level synced", "its level is replicated"),
        ("serve story . --standby --takeover-after 0.1", "from 0.2s to 1h"),
    ],
)
def test_flags_that_cannot_give_a_standby_are_refused(words, why, tmp_path):
    (tmp_path / "show.xml").write_text(COUNTER)
    done = dramaturg(tmp_path, *(tmp_path if word == "." else word for word in words.split()))
    assert (done.returncode, why in done.stderr) == (2, True), done.stderr


def test_a_venue_boots_in_any_order_and_shuts_down_in_one(tmp_path):
    for name in ("One", "Two"):
        (tmp_path / f"{name}.xml").write_text(COUNTER.replace("Counter", name))
    one, two = str(tmp_path / "One.xml"), str(tmp_path / "Two.xml")
    with Broker(tmp_path) as broker, ExitStack() as stack:
        broker.kill()
        cast = [("story", one), ("console", one), ("story", two), ("ape",)]
        services = [Replica(tmp_path, *words, "--bus", broker.url) for words in cast]
        for service in services:
            stack.callback(service.kill)
        until(lambda: all("waiting for the bus" in it.said() for it in services), "all to wait")
        broker.restart()
        until(lambda: all(" is at " in it.said() for it in services), "all to start")

        def shut_down(*flags):
            done = dramaturg(tmp_path, "shutdown", "--bus", broker.url, *flags)
            return done.returncode, [line.split()[0] for line in done.stderr.splitlines()]

        assert shut_down("--show", "Three") == (3, ["error:"])
        assert shut_down("--show", "One") == (0, ["story", "console"])
        assert [it.process.wait(PATIENCE) for it in services[:2]] == [0, 0]
        assert "stopped before tick" in services[0].said()
        assert shut_down() == (0, ["story", "ape"])
        assert [it.process.wait(PATIENCE) for it in services[2:]] == [0, 0]
    assert (
        dramaturg(tmp_path, "shutdown", "--bus", f"nats://127.0.0.1:{free_port()}").returncode == 3
    )
