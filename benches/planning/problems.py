"""The competition's problems, and the fixed sample of them."""

from dataclasses import dataclass
from pathlib import Path

TRACKS = ("total-order", "partial-order")
HALVES = ("tuning", "held-out")
PERCENTILES = (10, 30, 50, 70, 90)


@dataclass(frozen=True)
class Problem:
    track: str
    half: str
    path: Path

    @property
    def name(self) -> str:
        return f"{self.track}/{self.path.parent.name}/{self.path.stem}"

    @property
    def domain(self) -> Path:
        own = self.path.with_name(f"{self.path.stem}-domain.hddl")
        return own if own.exists() else min(self.path.parent.glob("*domain.?ddl"))


def sample(root: Path, percentiles: list[int]) -> list[Problem]:
    """Problems by percentile of file size. A track's domains go to each half in turn."""
    problems = []
    for track in TRACKS:
        folders = sorted(path for path in (root / track).iterdir() if path.is_dir())
        for index, folder in enumerate(folders):
            paths = [path for path in folder.glob("*.?ddl") if not path.stem.endswith("domain")]
            paths.sort(key=lambda path: (path.stat().st_size, path.name))
            places = sorted({len(paths) * percentile // 100 for percentile in percentiles if paths})
            problems += [Problem(track, HALVES[index % 2], paths[place]) for place in places]
    return problems
