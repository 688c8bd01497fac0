"""Damages the examples and their kept journals at random, and gives them to the binary.

    BINARY=target/release/dramaturg python3 scripts/fuzz.py FIRST_SEED LAST_SEED

Whatever it is given, it must end by itself, within the time and memory here, with one of its own
exit statuses. A journal's checksums are made good again, so that the damage gets past them.
"""

import collections
import random
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import xxhash

from rig import PATIENCE, ROOT, binary, environment

MEMORY_KIB = 4 << 20
TEXTS = (".xml", ".hddl", ".csv", ".obj", ".json")
NUMBERS = [b"0", b"-1", b"1", b"0.5", b"7", b"300", b"70000", b"4294967296", b"1e18", b"1e308"]
SCRAPS = [b"", b"(", b")", b"<", b'"', b"{", b"[", b"]", b",", b"?x", b"null", b"\xff", b"\n"]


def damaged(text: bytes, dice: random.Random) -> bytes:
    """Most of these leave it well formed, so that it is not refused at the door."""
    kind = dice.randrange(6)
    pattern = [rb"\d+(\.\d+)?", rb"\d+", rb'"[^"]*"', rb"[\w-]+", rb".*\n", rb"\W"][kind]
    found = list(re.finditer(pattern, text))
    if not found:
        return text
    spot = dice.choice(found)
    others = [dice.choice(found)[0], *([b""] if kind == 4 else [])]
    new = dice.choice(NUMBERS if kind < 2 else SCRAPS if kind == 5 else others)
    return text[: spot.start()] + new + text[spot.end() :]


def sealed(line: bytes) -> bytes:
    return xxhash.xxh3_64_hexdigest(line[16:]).encode() + line[16:]


def damage_journal(folder: Path, dice: random.Random) -> list[str]:
    files = sorted(folder.glob("checkpoint-*"))
    if dice.random() < 0.5:
        text = damaged(files[-1].read_bytes().removesuffix(b"\n"), dice)
        files[-1].write_bytes(sealed(text) + b"\n")
        return ["replay", ".", "--from-tick", "220", "--to-tick", "260", "--state"]
    segment = min(folder.glob("journal-*"))
    lines = segment.read_bytes().splitlines()
    at = dice.randrange(len(lines))
    segment.write_bytes(b"\n".join([*lines[:at], sealed(damaged(lines[at], dice)), b""]))
    return ["replay", ".", "--to-tick", "260", "--state"]


def damage_show(folder: Path, dice: random.Random) -> list[str]:
    path = dice.choice(sorted(path for path in folder.rglob("*") if path.suffix in TEXTS))
    text = path.read_bytes()
    for _ in range(dice.randint(1, 3)):
        text = damaged(text, dice)
    path.write_bytes(text)
    if path.suffix == ".hddl" and dice.random() < 0.5:
        return ["plan", "domain.hddl", "problem.hddl", "--timeout", "2"]
    return ["check", "."] if ".test." in path.name else ["sim", ".", "--ticks", "10"]


def try_out(seed: int) -> int:
    """Gives the exit status, or raises an error that says what went wrong."""
    dice = random.Random(seed)
    shelf, damage = dice.choice([("examples", damage_show), ("tests/journals", damage_journal)])
    source = dice.choice(sorted((ROOT / shelf).iterdir()))
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(source, Path(scratch) / "it")
        words = damage(folder, dice)
        case = f"seed {seed}, {shelf}/{source.name}, {' '.join(words)}"
        try:
            done = subprocess.run(
                ["sh", "-c", f'ulimit -d {MEMORY_KIB}; exec "$0" "$@"', binary(), *words],
                cwd=folder,
                env=environment(Path(scratch)),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                timeout=PATIENCE,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise RuntimeError(f"{case}: it did not end") from None
    if done.returncode not in range(4) or b"panicked" in done.stderr:
        raise RuntimeError(f"{case}: status {done.returncode}\n{done.stderr[:600]!r}")
    return done.returncode


def main(first: int, last: int) -> int:
    statuses: collections.Counter[int | str] = collections.Counter()
    for seed in range(first, last + 1):
        try:
            statuses[try_out(seed)] += 1
        except RuntimeError as error:
            statuses["broke"] += 1
            print(error, flush=True)
    print("Runs by exit status:", dict(statuses))
    return int("broke" in statuses)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
