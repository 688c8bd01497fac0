"""OSC against liblo, and trackers against pypsn."""

import socket
import struct
import time

import pypsn
import pytest

import dramaturg
from device_rig import Receiver, Room, call, isolated, printing, send_udp
from rig import free_port, until

INPUT = '<input address="/key" to="A" signal="S"/>'


def message(address, number):
    return padded(address) + b",i\0\0" + struct.pack(">i", number)


def padded(text):
    return text.encode().ljust(len(text) // 4 * 4 + 4, b"\0")


def test_the_aquariums_button_lights_its_lamp(tmp_path):
    port = free_port()
    with Receiver() as node:
        xml = f"""
          <device name="desk" protocol="osc" listen="127.0.0.1:{port}">
            <input address="/dive" to="Rover" signal="DIVE"/>
          </device>
          <device name="lamp" protocol="sacn" host="{node.address}" universe="1" channel="5"/>
          <agent name="Rover">
            <action signal="START"><syscommand>log {{= %online('lamp')}}</syscommand></action>
            <action signal="DIVE" params="metres">
              <sfxcommand>lamp set {{@metres}}%</sfxcommand>
            </action>
          </agent>"""
        with Room(tmp_path, xml) as room:
            call("oscsend", "127.0.0.1", port, "/dive", "i", 100)
            node.first(lambda packet: packet[126:132] == bytes([0, 0, 0, 0, 255, 0]))
            room.expect("+lamp")
            assert room.stop() == 0
        *_, safe, one, two, three = node.waiting()
        assert [(packet[112], packet[130]) for packet in (safe, one, two, three)] == [(0, 0)] + [
            (0x40, 0)
        ] * 3


@pytest.mark.parametrize("transport", ["udp", "tcp"])
def test_what_liblo_sends_is_heard(transport, tmp_path):
    port = free_port()
    xml = (
        f'<device name="d" protocol="osc" transport="{transport}" listen="{port}">{INPUT}</device>'
    )
    with Room(tmp_path, xml) as room:
        sent = [("/key", "f", "0.1"), ("/k?y", "s", "four"), ("/{a,key}", "h", "-7"), ("/*", "T")]
        for words, heard in zip(sent, ["0.1", "four", "-7", "true"], strict=True):
            call("oscsend", f"osc.{transport}://127.0.0.1:{port}", *words)
            room.expect(f"S {heard}")


@pytest.mark.parametrize(
    "way",
    ['transport="udp"', 'ahead="10ms"', 'transport="tcp"', 'transport="tcp" framing="length"'],
)
@isolated
def test_liblo_reads_what_is_sent(way, tmp_path):
    port, transport = free_port(), "tcp" if "tcp" in way else "udp"
    xml = f"""
      <device name="d" protocol="osc" host="127.0.0.1:{port}" {way}>
        <output name="beat" address="/beat" every="50ms"/>
        <output name="cue" type="event" address="/cue/{{1}}/go" args="{{2}} 49371"/>
        <output name="gain" range="-60 0" address="/gain"/>
      </device>"""
    # oscdump listens on every address, so it is given a network of its own.
    with (
        printing("oscdump", "-L", f"osc.{transport}://:{port}") as lines,
        Room(tmp_path, xml) as room,
    ):
        until(lambda: lines, "a heartbeat")
        assert [room.do("d cue 7 four"), room.do("d gain set 50%")] == ["ok", "ok"]
        until(lambda: any("/gain" in line for line in lines), "the gain")
        said = [line.split(" ", 1)[1] for line in lines if "/beat" not in line]
        assert said == ['/cue/7/go si "four" 49371', "/gain f -30.000000"]


def test_a_bundle_waits_for_its_time_tag(tmp_path):
    port = free_port()
    with Room(
        tmp_path, f'<device name="d" protocol="osc" listen="{port}">{INPUT}</device>'
    ) as room:
        due = time.time() + 1
        tag = struct.pack(">Q", int((due + 2_208_988_800) * 2**32))
        send_udp(port, b"#bundle\0" + tag + struct.pack(">i", 16) + message("/key", 1))
        room.expect("S 1")
        assert time.time() >= due


def test_devices_share_a_port_and_hear_only_whom_they_name(tmp_path):
    port = free_port()
    xml = f"""
      <device name="a" protocol="osc" listen="{port}" from="127.0.0.2">{INPUT}</device>
      <device name="b" protocol="osc" listen="{port}" from="127.0.1.0/24">
        <input address="/key" to="A" signal="S" scale="0 10 0 100"/>
      </device>"""
    with Room(tmp_path, xml) as room:
        send_udp(port, b"/key\0", "127.0.0.2")
        for number, source in enumerate(["127.0.0.1", "127.0.0.2", "127.0.1.9"]):
            send_udp(port, message("/key", number), source)
        room.expect("S 1")
        room.expect("S 20")
        assert len(room.logged("S")) == 2
        until(lambda: "a: dropped a message (1 so far)" in room.said(), "a warning")


TRACKED = """
  <agent name="Head">
    <action signal="TRACKING_LOST">
      <syscommand>log lost at {@location}, facing {= %round(orientation.yaw)}</syscommand>
    </action>
  </agent>"""


def chunk(kind, *parts):
    contents = b"".join(parts)
    return (
        struct.pack("<HH", kind, len(contents) | 0x8000 * (kind > 255 or len(parts) > 1)) + contents
    )


def test_a_posistagenet_tracker_moves_an_agent_and_is_lost(tmp_path):
    port = free_port()
    xml = f"""
      <device name="d" protocol="psn" listen="{port}" axes="x y -z">
        <input tracker="Ada Byron" pose="Head" offset="0 -50 0" silence="200ms"/>
      </device>{TRACKED}"""
    header = chunk(0, struct.pack("<QBBBB", 1, 2, 0, 1, 1))
    names = chunk(0x6756, header, chunk(1, b"server"), chunk(2, chunk(3, chunk(0, b"Ada Byron"))))
    vectors = chunk(0, struct.pack("<3f", 1, 2, 3)), chunk(2, struct.pack("<3f", 0, 0.5, 0))
    data = chunk(0x6755, header, chunk(1, chunk(3, *vectors)))
    # pypsn only reads, so it vouches for what these bytes mean.
    (named,), (seen,) = (pypsn.parse_psn_packet(packet).trackers for packet in (names, data))
    assert (named.tracker_id, named.tracker_name) == (3, b"Ada Byron")
    assert (seen.id, *seen.pos, *seen.ori) == (3, 1, 2, 3, 0, 0.5, 0)
    with Room(tmp_path, xml) as room:
        send_udp(port, names)
        send_udp(port, data)
        room.expect("lost at 1000 1950 -3000, facing -29")


def test_a_client_follows_a_tracker_between_ticks(tmp_path):
    port = free_port()
    xml = f"""
      <device name="d" protocol="osc" listen="{port}" units="mm">
        <input address="/head" pose="Head"/>
      </device>{TRACKED}"""
    room = Room(tmp_path, xml, rate=1)
    with room, dramaturg.connect("eye", room.address, observer=True) as client:
        poses, seen = client.watch_poses(), set()

        def has_seen_more_than_the_ticks_could_show():
            x = len(seen)
            send_udp(port, padded("/head") + b",iii\0\0\0\0" + struct.pack(">3i", x + 1, 0, 0))
            seen.update([poses["Head"].location.x] if "Head" in poses else [])
            return len(seen) > 70

        # Ticks alone would show sixty poses before this gave up.
        until(has_seen_more_than_the_ticks_could_show, "poses")


def test_a_listening_device_is_told_its_state_when_a_peer_connects(tmp_path):
    port = free_port()
    xml = f"""<device name="d" protocol="tcp" listen="{port}" end="crlf">
      <output on="LOCK" off="OPEN"/><input line="KEY" to="A" signal="S"/></device>"""
    with Room(tmp_path, xml) as room:
        assert room.do("d on") == "failed"
        with socket.create_connection(("127.0.0.1", port)) as peer:
            assert peer.makefile("rb").readline() == b"LOCK\r\n"
            peer.sendall(b"KEY 7\n")
            room.expect("S 7")
        room.expect("-d")
