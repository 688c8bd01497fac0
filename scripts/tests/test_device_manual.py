"""The shows of docs/devices.md, and the escape room, do what is said of them."""

import re
import socket

import pytest

from device_rig import Mosquitto, call, dramaturg, isolated
from rig import PATIENCE, ROOT, Show, until

PAGE = (ROOT / "docs" / "devices.md").read_text("utf-8")
FIRST, *OTHERS = re.findall(r"^```xml\n(.*?)^```$", PAGE, re.M | re.S)
SIGNALS = ["KEY", "PAD", "CUE", "FINALE", "DOOR", "TROUBLE", "BEGIN"]
ACTIONS = "".join(f'<action signal="{signal}"/>' for signal in SIGNALS)
GAME = f'<agent name="Game"><var name="dial" value="0"/>{ACTIONS}</agent>'


def sacn_node():
    node = socket.socket(type=socket.SOCK_DGRAM)
    node.bind(("127.0.0.1", 5568))
    node.settimeout(PATIENCE)
    return node


@isolated
def test_from_a_button_to_a_light(tmp_path):
    (tmp_path / "first.xml").write_text(FIRST)
    with sacn_node() as node, Show(tmp_path, tmp_path / "first.xml"):
        call("oscsend", "localhost", 9000, "/press")
        levels = (node.recv(2048)[126] for _ in range(300))
        assert all(level in levels for level in [255, 0])


@pytest.mark.parametrize("xml", [xml for xml in OTHERS if xml.startswith("<device")])
def test_a_declaration_checks(xml, tmp_path):
    (tmp_path / "show.xml").write_text(xml + GAME)
    assert dramaturg(tmp_path, "check", tmp_path).stderr == f"{tmp_path}: ok\n"


@isolated
def test_the_venue_files_fit_their_shows(tmp_path):
    (venue,) = (xml for xml in OTHERS if xml.startswith("<venue"))
    (tmp_path / "show.xml").write_text(FIRST)
    (tmp_path / "venue.xml").write_text(venue)
    for show, place in [(tmp_path, "10.0.0.9"), (ROOT / "examples" / "escape-room", "192.0.2.10")]:
        done = dramaturg(tmp_path, "devices", show, "--venue", show / "venue.xml")
        assert (done.returncode, done.stderr, place in done.stdout) == (0, "", True)


@isolated
def test_the_escape_room_is_quiet_without_props_and_can_be_won_with_them(tmp_path):
    with Show(tmp_path, ROOT / "examples" / "escape-room") as show:
        until(lambda: show.said().count("is offline") >= 4, "the props to be missed")
        assert not re.search("warning: (lamp|keypad|door|chest|fog)", show.said())
        with Mosquitto(tmp_path, port=1883) as broker, broker.subscriber("escape/#") as told:
            until(lambda: show.said().count("is online") >= 4, "the props")
            dramaturg(tmp_path, "send", "Game", "BEGIN", "Owls", "--connect", show.address)

            # The keypad comes to life a few ticks later, so the first try may be too early.
            def is_solved():
                for key in "*0451":
                    broker.publish("escape/keypad/key", key)
                return 'escape/fog/set {"state":"ON"}' in told

            until(is_solved, "the fog")
            until(lambda: "escape/chest/latch OPEN" in told, "the chest")
            broker.publish("escape/door", '{"contact":false}')
            until(lambda: "Owls escaped" in str(show.replay()), "the win")
