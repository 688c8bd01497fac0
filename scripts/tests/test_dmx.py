"""DMX against OLA and Wireshark's dissectors, and on networks with several interfaces."""

import socket
import struct
import time
from contextlib import contextmanager

import pytest

from device_rig import Cable, Receiver, Room, add_interface, call, isolated, need, printing
from rig import PATIENCE, Process, free_port, until

WASH = 'channel="2" channels="red green blue pan:16"'


@pytest.mark.parametrize(
    ("device", "port", "fields"),
    [
        (
            'protocol="sacn" universe="513" priority="150"',
            5568,
            {
                "acn.dmx.universe": "513",
                "acn.dmx.priority": "150",
                "acn.dmx.count": "513",
                "acn.dmx.source_name": "Dramaturg: Room",
            },
        ),
        (
            'protocol="artnet" universe="0"',
            6454,
            {"artnet.output.universe": "0", "artnet.output.length": "512"},
        ),
        ('protocol="artnet" universe="4660"', 6454, {"artnet.output.universe": "4660"}),
    ],
)
def test_wireshark_reads_a_frame(device, port, fields, tmp_path):
    node = Receiver()
    xml = f'<device name="d" {device} host="{node.address}" {WASH}/>'
    with node, Room(tmp_path, xml) as room:
        room.do("d set #102030")
        packet = node.first(lambda packet: packet[-512:].startswith(b"\0\x10\x20\x30\0"))
    assert_dissects(packet, port, fields, tmp_path)


def assert_dissects(packet, port, fields, folder):
    call("text2pcap", "-u", f"{port},{port}", "-", folder / "pcap", stdin=f"0 {packet.hex(' ')}\n")
    asked = [word for field in [*fields, "_ws.malformed"] for word in ("-e", field)]
    options = ["--enable-heuristic", "acn", "-o", "acn.dmx_enable:TRUE", "-T", "fields"]
    read = call("tshark", "-r", folder / "pcap", *options, *asked)
    assert read.rstrip("\n").split("\t") == [*fields.values(), ""]


def test_an_artnet_poll_is_told_which_universe_is_wanted(tmp_path):
    port = free_port()
    xml = f"""<device name="d" protocol="artnet" listen="{port}" universe="4660">
      <input channel="1" to="A" signal="S"/></device>"""
    with Receiver() as desk, Room(tmp_path, xml):
        desk.sendto(b"Art-Net\0\0\x20\0\x0e\0\0", ("127.0.0.1", port))
        reply = desk.recv(2048)
    fields = {"ip_address": "127.0.0.1", "num_ports": "1", "swout_1_universe": "4660"}
    assert_dissects(reply, 6454, {f"artnet.poll_reply.{k}": v for k, v in fields.items()}, tmp_path)


OLA_PLUGINS = """artnet dummy e131 espnet gpio karate kinet milinst opendmx openpixelcontrol osc
    pathport renard sandnet shownet spi stageprofi usbdmx usbserial"""


@contextmanager
def ola(folder, plugin, is_input):
    """A daemon with one plug-in, whose first port has universe 1."""
    add_interface("lan", "10.9.0.1")
    (folder / "ola").mkdir()
    for name in OLA_PLUGINS.split():
        settings = f"enabled = {str(name == plugin).lower()}\nip = 10.9.0.1\nuse_loopback = true\n"
        (folder / "ola" / f"ola-{name}.conf").write_text(settings + "always_broadcast = true\n")
    # It will not run as root, which is who the maker of a namespace is.
    as_user = [need("unshare"), "--map-user=1000", "--map-group=1000"]
    daemon = [
        need("olad"),
        "--config-dir",
        folder / "ola",
        "--no-http",
        "--no-register-with-dns-sd",
    ]
    with Process(folder, 9010, [*as_user, *daemon]):
        until(lambda: "Device 1" in call("ola_dev_info"), "OLA's plug-in")
        call("ola_patch", "-d", 1, "-p", 0, "-u", 1, *["-i"] * is_input)
        yield


@pytest.mark.parametrize(
    ("plugin", "device"),
    [("e131", 'protocol="sacn" interface="lan"'), ("artnet", 'protocol="artnet" host="10.9.0.1"')],
)
@isolated
def test_ola_takes_a_fade(plugin, device, tmp_path):
    xml = f'<device name="d" {device} universe="1" {WASH}/>'
    with ola(tmp_path, plugin, is_input=True), Room(tmp_path, xml) as room:
        record = tmp_path / "record"
        with printing("ola_recorder", "--record", record, "--universes", 1):
            assert [room.do("d pan set 258"), room.do("d fade amber 1s")] == ["ok", "ok"]
            until(
                lambda: record.exists() and "1 0,255,191,0,1,2,0" in record.read_text(), "the look"
            )


@pytest.mark.parametrize(("plugin", "protocol"), [("e131", "sacn"), ("artnet", "artnet")])
@isolated
def test_ola_is_a_desk(plugin, protocol, tmp_path):
    xml = f"""<device name="desk" protocol="{protocol}" interface="lan" universe="1">
      <input channel="2" bits="16" to="A" signal="S"/></device>"""
    with ola(tmp_path, plugin, is_input=False), Room(tmp_path, xml) as room:

        def is_heard():
            call("ola_set_dmx", "-u", 1, "-d", "9,1,2")
            return room.logged("S")

        assert until(is_heard, "a level") == ["S 258"]
        room.expect("+desk")


def sacn(universe, level):
    root = b"\0\x10\0\0ASC-E1.17\0\0\0" + struct.pack(">HI16s", 0x7000 | 111, 4, b"a desk")
    framing = struct.pack(">HI64sBHBBH", 0x7000 | 89, 2, b"desk", 100, 0, level, 0, universe)
    return root + framing + struct.pack(">HBBHHHBB", 0x7000 | 12, 2, 0xA1, 0, 1, 2, 0, level)


@isolated
def test_64_universes_come_in_under_the_default_limits(tmp_path):
    add_interface("lan", "10.9.0.1")
    universes = range(1, 65)
    inputs = "".join(f'<input universe="{n}" channel="1" to="A" signal="S"/>' for n in universes)
    room = Room(tmp_path, f'<device name="d" protocol="sacn" interface="lan">{inputs}</device>')
    with room, socket.socket(type=socket.SOCK_DGRAM) as desk:
        desk.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, socket.inet_aton("10.9.0.1"))
        for n in universes:
            desk.sendto(sacn(n, n), (f"239.255.0.{n}", 5568))
        until(lambda: len(room.logged("S")) == len(universes), "every universe")
        assert sorted(room.logged("S")) == sorted(f"S {n}" for n in universes)


def tap(name):
    """Every IP packet that leaves by an interface."""
    cable = socket.socket(socket.AF_PACKET, socket.SOCK_DGRAM, socket.htons(0x0800))
    cable.bind((f"far-{name}", 0x0800))
    cable.settimeout(PATIENCE)
    return cable


@isolated
def test_packets_leave_only_by_the_named_interface_even_if_it_comes_late(tmp_path):
    add_interface("office", "10.8.0.1")
    call("ip", "route", "add", "default", "dev", "office")
    xml = """<device name="lamp" protocol="sacn" interface="stage" channel="1"/>
      <device name="par" protocol="artnet" host="255.255.255.255"
              interface="10.9.0.1" channel="1"/>"""
    with tap("office") as office, Room(tmp_path, xml) as room:
        assert [room.do("lamp set 77"), room.do("par set 77")] == ["failed", "failed"]
        for times in (1, 2):
            add_interface("stage", "10.9.0.1")
            with tap("stage") as stage:
                ports = set()
                while len(ports) < 2:
                    packet = stage.recv(2048)
                    assert packet[-512] == 77
                    ports.add(packet[22:24])
            call("ip", "link", "delete", "stage")
            room.expect("-lamp", times)
            room.expect("-par", times)
        office.setblocking(False)
        with pytest.raises(BlockingIOError):
            office.recv(2048)


def test_a_still_look_keeps_coming(tmp_path):
    with Receiver() as node:
        xml = f'<device name="d" protocol="sacn" host="{node.address}" channel="1" safe="10"/>'
        with Room(tmp_path, xml):
            started = time.monotonic()
            while time.monotonic() - started < 1.5:
                assert node.recv(2048)[126] == 10


def test_an_enttec_interface_is_sent_frames_and_another_listens(tmp_path):
    out, back = Cable(tmp_path / "out"), Cable(tmp_path / "in")
    xml = f"""<device name="d" protocol="enttec" port="{out.path}" {WASH}/>
      <device name="desk" protocol="enttec" port="{back.path}">
        <input channel="2" to="A" signal="S"/></device>"""
    with Room(tmp_path, xml) as room:
        room.do("d set #010203")
        out.read_to(b"\x7e\x06\x01\x02\0" + bytes([0, 1, 2, 3]).ljust(512, b"\0") + b"\xe7")
        back.read_to(b"\x7e\x08\x01\0\0\xe7")
        back.write(b"\x7e\x05\x04\0\0\0\x01\x2a\xe7")
        room.expect("S 42")
        out.pull()
        room.expect("-d")
