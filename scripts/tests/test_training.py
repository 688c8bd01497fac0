"""The training exercise in a room: a tracker and sensors in, DMX out, and then its review."""

import struct
import subprocess
import sys

from device_rig import Receiver, call, dramaturg, send_udp
from rig import ROOT, Show, free_port, until

TRAINING = ROOT / "examples" / "training"
QUARTER_TURN = 1.5708


def chunk(kind, *parts):
    body = b"".join(parts)
    return struct.pack("<HH", kind, len(body)) + body


def tracked(x, z):
    """PosiStageNet: tracker 1 is at head height, and faces the building."""
    place = chunk(0, struct.pack("<3f", x, 1.65, z))
    turn = chunk(2, struct.pack("<3f", 0, QUARTER_TURN, 0))
    return chunk(
        0x6755, chunk(0, struct.pack("<QBBBB", 1, 2, 0, 1, 1)), chunk(1, chunk(1, place, turn))
    )


def test_packets_reach_the_lights_and_the_journal_gives_the_review(tmp_path):
    tracker, sensors, node = free_port(), free_port(), Receiver()
    lights = (f'<device name="{it}" host="{node.address}"/>' for it in ("house", "beacon", "hazer"))
    (tmp_path / "venue.xml").write_text(
        f"""<venue><device name="tracker" listen="{tracker}"/>
        <device name="sensors" listen="{sensors}"/>{"".join(lights)}</venue>"""
    )

    def look(fits):
        return node.first(lambda packet: fits(packet[-512:]))

    def head():
        send_udp(tracker, tracked(0, 3.6))
        return (
            '"location":[0,0,3599.9'
            in dramaturg(tmp_path, "replay", show.journal, "--state").stdout
        )

    flags = ("--venue", str(tmp_path / "venue.xml"), "--sound", "off")
    with node, Show(tmp_path, TRAINING, *flags) as show:
        look(lambda slots: slots[:5] == b"\xff\0\0\0\0")
        until(head, "the tracker to have the trainee")
        call("oscsend", "127.0.0.1", sensors, "/door")
        look(lambda slots: slots[1] == 255 and slots[3] == 0)
        call("oscsend", "127.0.0.1", sensors, "/rifle/trigger")
        look(lambda slots: slots[0] < 30 and slots[1:4] == b"\0\0\0")
        call("oscsend", "127.0.0.1", sensors, "/grenade")
        look(lambda slots: slots[4] == 255)
        assert show.stop() == 0

    replayed = dramaturg(tmp_path, "replay", show.journal)
    assert replayed.returncode == 0, replayed.stderr
    command = [sys.executable, TRAINING / "review.py"]
    review = subprocess.run(command, input=replayed.stdout, capture_output=True, text=True).stdout
    assert review.startswith("Run 1: unfinished; shots 1,")
    events = [
        "(mediator) the plan has",
        "door opens",
        "alarm is raised",
        "at: Fusebox",
        "Fusebox is out",
    ]
    assert sorted(events, key=review.index) == events
    assert "Rifle got STRUCK" in dramaturg(tmp_path, "why", show.journal, "Fusebox", "WOUND").stdout
