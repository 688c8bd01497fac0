"""Runs planners on a sample of the competition's problems, and checks each plan with its verifier.

Results are added to a file as they come, and a run goes on from what the file holds. With no
planner named, it only reports.
"""

import argparse
import json
import math
import signal
import sys
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

import limited
import planners
from problems import HALVES, PERCENTILES, TRACKS, Problem, sample

MEMORY = 4 << 30


@dataclass(frozen=True)
class Result:
    planner: str
    problem: str
    # solved, invalid, unchecked (the verifier met its own limit), time, memory or none
    outcome: str
    seconds: float


def attempt(name: str, path: Path, problem: Problem, options: argparse.Namespace) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "output")
        command = planners.command(name, path, problem)
        usage = limited.run(command, output, options.seconds, MEMORY)
        outcome = usage.exceeded or verdict(name, output, problem, options)
    return Result(name, problem.name, outcome, round(usage.seconds, 3))


def verdict(name: str, output: Path, problem: Problem, options: argparse.Namespace) -> str:
    _, found, plan = output.read_text(errors="replace").partition("==>")
    if not found:
        return "none"
    if name != "dramaturg":
        plan = planners.respelled(plan, problem)
    output.write_text(f"==>{plan.partition('<==')[0]}<==\n")
    report = output.with_name("report")
    files = [options.verifier, "-C", "--verify", problem.domain, problem.path, output]
    if limited.run(list(map(str, files)), report, options.verifier_seconds, 2 * MEMORY).exceeded:
        return "unchecked"
    # The verifier's exit status is 0 even for an empty file.
    valid = "Plan verification result: true" in report.read_text(errors="replace")
    return "solved" if valid else "invalid"


def score(result: Result, limit: float) -> float:
    """The competition's: 1 within a second, falling to 0 at the limit."""
    return 1.0 if result.seconds <= 1 else 1 - math.log(result.seconds) / math.log(limit)


def report(results: dict[tuple[str, str], Result], problems: list[Problem], limit: float) -> None:
    names = [name for name in planners.NAMES if any(key[0] == name for key in results)]

    def cell(name: str, group: list[Problem]) -> str:
        tried = [results[name, p.name] for p in group if (name, p.name) in results]
        solved = [result for result in tried if result.outcome == "solved"]
        parts = [f"{len(solved)} ({sum(score(result, limit) for result in solved):.1f})"]
        for outcome in ("invalid", "unchecked"):
            if count := sum(result.outcome == outcome for result in tried):
                parts.append(f"{count} {outcome}")
        if len(tried) < len(group):
            parts.append(f"{len(group) - len(tried)} not run")
        return ", ".join(parts) if tried else ""

    groups: dict[str, list[Problem]] = {}
    for problem in problems:
        groups.setdefault(f"{problem.track}/{problem.path.parent.name}", []).append(problem)
    for track in TRACKS:
        for half in HALVES:
            groups[f"{track}, {half}"] = [p for p in problems if (p.track, p.half) == (track, half)]
        groups[track] = [p for p in problems if p.track == track]
    print("| solved (score) | of |", " | ".join(names), "|")
    print("|---" * (len(names) + 2) + "|")
    for title, group in groups.items():
        print(f"| {title} | {len(group)} |", " | ".join(cell(name, group) for name in names), "|")


def arguments() -> argparse.Namespace:
    def path(text: str) -> Path:
        return Path(text).absolute()

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--problems", type=path, required=True, help="ipc2020-domains")
    parser.add_argument("--verifier", type=path, required=True, help="the pandaPIparser program")
    parser.add_argument("--results", type=path, required=True, help="a file of JSON lines")
    parser.add_argument("--dramaturg", type=path, help="the release binary")
    parser.add_argument(
        "--panda",
        type=path,
        help="a folder whose total-order/ and partial-order/ each hold the three programs",
    )
    parser.add_argument("--lilotane", type=path, help="the program")
    parser.add_argument("--hypertension", type=path, help="Hype.rb")
    parser.add_argument("--aries", type=path, help="a Python that has up-aries")
    parser.add_argument("--seconds", type=float, default=10, help="of processor time")
    parser.add_argument("--verifier-seconds", type=float, default=120)
    parser.add_argument("--percentiles", type=int, nargs="+", default=PERCENTILES)
    parser.add_argument("--half", choices=HALVES)
    parser.add_argument("--only", default="", help="problems whose name holds this")
    parser.add_argument("--again", action="store_true", help="replace earlier results")
    return parser.parse_args()


def main() -> None:
    # A planner runs in a session of its own, and is ended only if this unwinds.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    options = arguments()
    problems = [
        problem
        for problem in sample(options.problems, options.percentiles)
        if options.half in (None, problem.half) and options.only in problem.name
    ]
    options.results.touch()
    earlier = (Result(**json.loads(line)) for line in options.results.read_text().splitlines())
    results = {(result.planner, result.problem): result for result in earlier}
    for problem in problems:
        for name in planners.NAMES:
            path = getattr(options, name)
            done = (name, problem.name) in results and not options.again
            if path and not done and planners.enters(name, problem):
                result = results[name, problem.name] = attempt(name, path, problem, options)
                with options.results.open("a") as file:
                    print(json.dumps(asdict(result)), file=file)
    report(results, problems, options.seconds)


if __name__ == "__main__":
    main()
