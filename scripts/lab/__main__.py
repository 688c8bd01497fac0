"""The lab's command line."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

import lab
from lab import drill, images, scaling, soak
from rig import ROOT, binary


def built(profile: str) -> Path:
    """The binary that `BINARY` names, or else a fresh one."""
    if "BINARY" in os.environ:
        return binary()
    flags = ["--release"] if profile == "release" else []
    subprocess.run(["cargo", "build", "--locked", *flags], cwd=ROOT, check=True)
    return binary().parent.parent / profile / "dramaturg"


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/lab/run", description=lab.__doc__)
    jobs = parser.add_subparsers(dest="job", required=True)
    jobs.add_parser("images", help="make the stand-ins, and print the variables that name them")
    jobs.add_parser("drill", help="start the lab, scale it up and down, and check each step")
    jobs.add_parser("standby", help="start the lab with its standby, and kill the leader")
    watch = jobs.add_parser("soak", help="run that lab under visitors, and see whether it grows")
    watch.add_argument("--minutes", type=float, default=30)
    race = jobs.add_parser("scaling", help="measure four APEs against one, at a quarter core each")
    race.add_argument("--rounds", type=int, default=3)
    race.add_argument("--seconds", type=int, default=10, help="of each measurement")
    args = parser.parse_args()

    if args.job == "images":
        names = images.make(built("release"))
        print(*(f"{variable}={name}" for variable, name in names.items()), sep="\n")
        return 0
    if args.job == "drill":
        lines = drill.run(images.make(built("debug")))
    elif args.job == "standby":
        lines = drill.run_with_standby(images.make(built("debug")))
    elif args.job == "soak":
        lines = soak.run(images.make(built("release")), args.minutes)
    else:
        lines = scaling.run(images.make(built("release")), args.rounds, args.seconds)
    for line in lines:
        print(line, flush=True)
    return 0


sys.exit(main())
