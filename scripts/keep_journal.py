"""Records a few seconds of an example, for tests/journals to keep.

    unshare --net --map-root-user sh -c 'ip link set lo up; python3 scripts/keep_journal.py NAME...'

The signals are the first that the example's own tests send. A kept journal is never changed.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from xml.etree import ElementTree

from rig import ROOT, Show, binary

SIGNALS = 8


def keep(name: str) -> None:
    example = ROOT / "examples" / name
    tests = [ElementTree.parse(path) for path in sorted(example.rglob("*.test.xml"))]
    sends = [send.attrib for test in tests for send in test.iter("send")]
    with tempfile.TemporaryDirectory() as folder:
        with Show(Path(folder), example, "--checkpoint-every", "3s") as show:
            time.sleep(1)
            for send in sends[:SIGNALS]:
                words = [word.strip(" '") for word in send.get("args", "").split(",") if word]
                signal = [send.get("to", "SYSTEM"), send["signal"], *words]
                subprocess.run([binary(), "send", "--connect", show.address, *signal], check=False)
                time.sleep(0.2)
            time.sleep(3)
            show.stop()
        others = shutil.ignore_patterns("lock", "tables")
        shutil.copytree(show.journal, ROOT / "tests" / "journals" / name, ignore=others)


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        keep(argument)
