"""Props on Mosquitto and on a serial cable, and what becomes of them when something dies."""

import json
import signal
import socket

import dramaturg as client_library
from device_rig import Bridge, Cable, Mosquitto, Receiver, Room, call, dramaturg, write_show
from rig import PATIENCE, Broker, free_port, until

PARTS = """
  <output name="lock" topic="out/lock" on="SHUT" off="OPEN"/>
  <output name="fog" topic="out/fog" field="state" longest="10m"/>
  <output name="ring" type="event" topic="out/ring"/>
  <input topic="key" to="A" signal="S"/>
  <input topic="door" field="contact" type="level" to="A" signal="S"/>"""

FOG_OFF, FOG_ON = 'out/fog {"state":"OFF"}', 'out/fog {"state":"ON"}'


def prop(broker, more=""):
    return f'<device name="d" protocol="mqtt" host="{broker.address}" {more}>{PARTS}</device>'


def test_after_the_broker_restarts_the_next_press_arrives_once(tmp_path):
    with Mosquitto(tmp_path) as broker:
        broker.publish("key", "stale", "-r")
        broker.publish("door", '{"contact":true}', "-r")
        with Room(tmp_path, prop(broker)) as room:
            room.expect("S true")
            broker.kill()
            room.expect("-d")
            broker.restart()
            room.expect("+d", 2)
            broker.publish("door", '{"contact":true,"battery":80}')
            for key in "445":
                broker.publish("key", key)
            room.expect("S 5")
            assert room.logged("S") == ["S true", "S 4", "S 4", "S 5"]


def test_a_prop_that_comes_back_gets_its_state_and_no_pulse(tmp_path):
    with Mosquitto(tmp_path) as broker, broker.subscriber("out/#") as told:
        with Room(tmp_path, prop(broker, 'status="up"')) as room:
            assert {room.do(f"d {it}") for it in ["ring 1", "fog on", "lock on"]} == {"failed"}
            broker.publish("up", "online", "-r")
            room.expect("+d")
            assert room.do("d ring 2") == "ok"
            assert room.stop() == 0
        until(lambda: len(told) == 4, "the safe state")
        assert told == ["out/lock SHUT", FOG_OFF, "out/ring 2", "out/lock OPEN"]


def test_a_retained_status_counts_if_it_comes_before_the_subscription_is_confirmed(tmp_path):
    """MQTT allows that order, which Mosquitto never has."""

    def publish(topic, text, flags=0):
        return bytes([0x30 | flags, 2 + len(topic + text), 0, len(topic)]) + topic + text

    with socket.create_server(("127.0.0.1", 0)) as broker:
        broker.settimeout(PATIENCE)
        xml = f"""<device name="d" protocol="mqtt" host="127.0.0.1:{broker.getsockname()[1]}"
          status="up"><input topic="key" to="A" signal="S"/></device>"""
        with Room(tmp_path, xml) as room, broker.accept()[0] as bridge:
            bridge.settimeout(PATIENCE)
            bridge.recv(999)
            bridge.sendall(b"\x20\x02\0\0")
            confirmation = b"\x90\x04" + bridge.recv(999)[2:4] + b"\x01\x01"
            bridge.sendall(publish(b"up", b"online", 1) + confirmation + publish(b"key", b"4"))
            room.expect("S 4")
            assert (room.logged("+d"), room.logged("-d")) == (["+d"], [])


def test_a_crash_leaves_a_will_and_the_next_run_restores_states_alone(tmp_path):
    with Mosquitto(tmp_path) as broker, Room(tmp_path, prop(broker)) as room:
        room.expect("+d")
        assert {room.do(f"d {it}") for it in ["ring 1", "fog on", "lock on"]} == {"ok"}
        with broker.subscriber("out/#") as told:
            room.kill()
            assert until(lambda: told, "the will") == [FOG_OFF]
            room.restart()
            until(lambda: len(told) == 3, "the states")
            assert room.do("d ring 2") == "ok"
            until(lambda: len(told) == 4, "the ring")
            assert sorted(told[1:]) == [FOG_OFF, "out/lock SHUT", "out/ring 2"]


def test_a_secret_reaches_the_broker_and_not_the_journal(tmp_path):
    call("mosquitto_passwd", "-c", "-b", tmp_path / "passwords", "props", "hunter2")
    with Mosquitto(tmp_path, f"password_file {tmp_path}/passwords") as broker:
        venue = tmp_path / "venue.xml"
        here = f'<device name="d" host="{broker.address}" user="props" password="hunter2"/>'
        venue.write_bytes(f"<venue>\r\n{here}\r\n</venue>".encode("utf-16"))
        xml = f'<device name="d" protocol="mqtt" host="127.0.0.1:{free_port()}">{PARTS}</device>'
        with Room(tmp_path, xml, "--venue", str(venue)) as room:
            room.expect("+d")
            assert room.stop() == 0
    shows = [json.loads(path.read_text().split(" ", 2)[-1]) for path in room.journal.glob("show-*")]
    assert [list(show["files"]) for show in shows] == [["show.xml"]]
    kept = b"".join(path.read_bytes() for path in room.journal.rglob("*") if path.is_file())
    assert b"hunter2" not in kept + room.said().encode()


def test_a_cable_that_is_pulled_in_mid_line(tmp_path):
    cable = Cable(tmp_path / "tty")
    xml = f"""<device name="d" protocol="serial" port="{cable.path}">
      <output name="led" range="0 255" line="LED {{1}}"/>
      <output name="ring" type="event" line="RING"/>
      <input line="KEY" to="A" signal="S"/></device>"""
    with Room(tmp_path, xml) as room:
        room.expect("+d")
        assert [room.do("d led set 9"), room.do("d ring")] == ["ok", "ok"]
        assert cable.read_to(b"RING\n") == b"LED 9\nRING\n"
        cable.write(b"KEY 1\r\nKEY 2")
        room.expect("S 1")
        cable.pull()
        room.expect("-d")
        assert room.do("d ring") == "failed"
        cable.plug()
        assert cable.read_to(b"\n") == b"LED 9\n"
        cable.write(b"3\nKEY 4\n")
        room.expect("S 4")
        assert (room.logged("S"), room.logged("+d")) == (["S 1", "S 4"], ["+d", "+d"])


def lines(node, more=""):
    return f"""<device name="d" protocol="udp" host="{node.address}" end="none" {more}>
      <output name="lock" on="SHUT" off="OPEN"/><output name="ring" type="event"/></device>"""


def test_in_a_lab_either_side_can_die(tmp_path):
    with Broker(tmp_path) as nats, Receiver() as node:
        room = Room(tmp_path, lines(node, 'grace="4s"'), "--bus", nats.url, verb=("serve", "story"))
        with room, Bridge(room, nats.url) as bridge:
            room.expect("+d")
            assert [room.do("d lock on"), room.do("d ring 1")] == ["ok", "ok"]
            node.first(lambda packet: packet == b"1")

            bridge.restart()
            assert node.recv(99) == b"SHUT"

            room.kill()
            assert node.recv(99) == b"OPEN"
            room.restart()
            assert node.recv(99) == b"SHUT"

            # A bridge that is frozen misses commands, and must not act on them when it thaws.
            bridge.process.send_signal(signal.SIGSTOP)
            assert room.do("d ring 2") == "failed"
            room.do("d lock off")
            bridge.process.send_signal(signal.SIGCONT)
            until(lambda: room.do("d ring 3") == "ok", "the bridge")
            assert set(iter(lambda: node.recv(99), b"3")) == {b"OPEN"}


def test_other_clients_get_other_effects_and_a_mock_gets_nothing(tmp_path):
    with Receiver() as node, Room(tmp_path, lines(node), "--mock", "d") as room:
        with client_library.connect("props", room.address, kinds=["sfx"]) as client:
            room.expect("+d")
            room.expect("+props")
            assert room.do("d lock on") == "ok"
            client.send("A", "DO", "bubbles on")
            assert client.receive().text == "bubbles on"
        assert list(node.waiting()) == []


def test_an_edit_moves_a_device(tmp_path):
    with Receiver() as old, Receiver() as new, Room(tmp_path, lines(old), "--watch") as room:
        assert room.do("d lock on") == "ok"
        write_show(tmp_path, lines(new))
        assert new.recv(99) == b"SHUT"
        assert list(old.waiting())[-1] == b"OPEN"


def test_devices_lists_the_patch_and_fires_an_output(tmp_path):
    with Receiver() as node:
        xml = lines(node) + f'<device name="e" protocol="serial" port="{tmp_path}/none"/>'
        script, nobody = write_show(tmp_path, xml), f"--connect=127.0.0.1:{free_port()}"

        def online(connect):
            listed = dramaturg(tmp_path, "devices", script, "--json", connect).stdout.splitlines()
            return {device["name"]: device["online"] for device in map(json.loads, listed)}

        assert online(nobody) == {"d": True, "e": False}
        assert (
            "d lock → SHUT / OPEN (switch, safe when off)"
            in dramaturg(tmp_path, "devices", script, nobody).stdout
        )
        assert dramaturg(tmp_path, "devices", script, "--watch", "--for=0.2").returncode == 0
        assert list(node.waiting()) == []

        fired = [
            dramaturg(tmp_path, "devices", script, "--for=0", "--fire", it)
            for it in ["d lock on", "d lok on"]
        ]
        assert [done.returncode for done in fired] == [0, 2]
        assert list(node.waiting()) == [b"SHUT", b"OPEN"]
        away = dramaturg(
            tmp_path, "devices", script, "--fire", "d lock on", DRAMATURG_DEVICE_D_HOST=""
        )
        assert (away.returncode, "d is offline" in away.stderr) == (1, True)

        with Room(tmp_path, xml, "--mock", "e") as room:
            room.expect("+e")
            assert online(f"--connect={room.address}") == {"d": True, "e": True}
