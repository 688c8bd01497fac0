"""The main example, end to end, as its first client would meet it."""

import dramaturg
from rig import PATIENCE, ROOT, Show, until

FIGURE_2 = [
    ("gfx", "system make Rover as character", True),
    ("gfx", "Rover set character MRSC_rov.rov", True),
    ("gfx", "world add agent Rover", True),
    ("gfx", "world show Rover", False),
    ("aud", "system make Rover as character", True),
    ("aud", "Surround show Rover", True),
    ("aud", "Rover loop MRSC_audio.rov", False),
]


def test_a_client_gets_the_rovers_commands_steers_it_and_sees_it_move(tmp_path):
    with (
        Show(tmp_path, ROOT / "examples" / "sea-creatures") as show,
        dramaturg.connect("pilot", show.address, timeout=PATIENCE) as client,
    ):
        rovers = []
        while len(rovers) < len(FIGURE_2):
            command = client.receive(PATIENCE)
            command.finish()
            if command.agent == "Rover":
                rovers.append((command.kind, command.text, command.hold))
        assert rovers == FIGURE_2

        poses = client.watch_poses()
        at_rest = until(lambda: poses.get("Rover"), "the Rover's pose")
        assert (at_rest.location, at_rest.orientation) == ((0, 2000, 0), (0, 0, 0))
        until(lambda: sum(name.startswith("Fish") for name in poses) == 200, "the fish")

        # A quarter turn towards +X, a push, and up.
        client.send("Rover", "TRACKBALL", -90, 50)
        client.send("Rover", "UP").result(PATIENCE)
        until(lambda: poses["Rover"].location.x > 500, "the Rover to move")
        moved = poses["Rover"]
        assert moved.orientation.x == 90
        assert moved.location.y > 2100
        assert abs(moved.location.z) < 1
