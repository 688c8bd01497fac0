"""The review of each run in a journal: dramaturg replay JOURNAL | python3 review.py"""

import json
import sys
from collections import Counter
from dataclasses import dataclass, field

# What the show's `note` records, as the review says it.
SAYINGS = {
    "breach": "the front door opens",
    "enter": "the trainee enters the {detail}",
    "alarm": "the alarm is raised, with the trainee {detail}",
    "spotted": "{who} sees the trainee at {detail} m",
    "shot": "the trainee's shot ends at: {detail}",
    "down": "{who} is out",
    "wounded": "the trainee is hit, and has {detail} left",
    "foul": "FOUL: the trainee fires at the {detail}",
    "smoke": "the smoke is {detail}",
    "found": "the trainee finds the envoy in the {detail}",
    "end": "the run ends: {detail}",
}


@dataclass
class Run:
    first_tick: int
    rate: float
    verdict: str = "unfinished"
    lines: list[str] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)

    def add(self, tick: int, text: str) -> None:
        minutes, seconds = divmod((tick - self.first_tick) / self.rate, 60)
        self.lines.append(f"  {minutes:02.0f}:{seconds:04.1f}  tick {tick:<7} {text}")

    def summary(self) -> str:
        tally = {"shots": "shot", "seen": "spotted", "wounds": "wounded", "fouls": "foul"}
        counts = ", ".join(f"{name} {self.counts[kind]}" for name, kind in tally.items())
        return f"{self.verdict}; {counts}"


def main() -> None:
    runs: list[Run] = []
    for line in map(json.loads, sys.stdin):
        words = line.get("words", []) if line["kind"] == "record" else []
        if words[:2] == ["drill", "begin"]:
            runs.append(Run(line["tick"], float(words[3])))
        elif not runs or runs[-1].counts["end"]:
            continue
        elif words[:1] == ["drill"]:
            _, kind, who, detail = words
            runs[-1].add(line["tick"], SAYINGS[kind].format(who=who, detail=detail))
            runs[-1].counts[kind] += 1
            if kind == "end":
                runs[-1].verdict = detail
        elif line["kind"] in ("mediator", "law"):
            runs[-1].add(line["tick"], f"({line['kind']}) {line['text']}")
    if not runs:
        sys.exit("no run of the exercise begins in these lines")
    for number, run in enumerate(runs, 1):
        print(f"Run {number}: {run.summary()}", *run.lines, sep="\n")


if __name__ == "__main__":
    main()
