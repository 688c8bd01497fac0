"""The drills' command line."""

import argparse
import logging
import random
import shutil
import signal
import sys
import tempfile
from pathlib import Path

import faults
from faults.drills import DRILLS


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/faults/run", description=faults.__doc__)
    parser.add_argument("drills", nargs="*", metavar="DRILL", help=f"of {', '.join(DRILLS)}")
    parser.add_argument("--faults", type=int, default=20, help="how many in each drill")
    parser.add_argument("--seed", type=int, default=1, help="picks the moments")
    args = parser.parse_args()
    if unknown := set(args.drills) - set(DRILLS):
        parser.error(f"there is no drill named {unknown.pop()}")
    # Losing the show is the point, so the clients need not say so each time.
    logging.getLogger("dramaturg").setLevel(logging.ERROR)
    # So that processes are ended, and disks unmounted.
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    for name in args.drills or DRILLS:
        folder = Path(tempfile.mkdtemp(prefix=f"dramaturg-{name}-"))
        print(f"{name}: {args.faults} faults, seed {args.seed}, in {folder}", flush=True)
        result = DRILLS[name](folder, random.Random(args.seed), args.faults)
        counts = f"{result.inputs} inputs, {result.commands} commands"
        verdict = result.problems or ["none lost, doubled or out of order"]
        print(*(f"  {line}" for line in (counts, *result.remarks, *verdict)), sep="\n", flush=True)
        if result.problems:
            return 1
        shutil.rmtree(folder)
    return 0


sys.exit(main())
