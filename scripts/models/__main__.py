"""Makes the models of Sea Creatures: PYTHONPATH=scripts python3 -m models

They are small enough to be built into the binary, and are the same each time.
"""

from pathlib import Path

from . import exhibits, rover, seabed, swimmers

FOLDER = Path(__file__).resolve().parents[2] / "examples" / "sea-creatures" / "models"

FOLDER.mkdir(exist_ok=True)
for make in (
    swimmers.fish,
    swimmers.elasmosaur,
    exhibits.ammonite,
    exhibits.clam,
    exhibits.tooth,
    rover.rover,
    seabed.seabed,
):
    (FOLDER / f"{make.__name__}.glb").write_bytes(make().to_glb())
