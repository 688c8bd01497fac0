"""How each planner is run. Each prints its plan in the competition's format."""

import re
from pathlib import Path

from problems import Problem

NAMES = ("dramaturg", "panda", "lilotane", "hypertension", "aries")

# The 2023 competition's entries: PandaDealer-agile-lama, and PANDApro lambda AO.
_PANDA = {
    "total-order": ("-q", "lm=lmc;useLMOrd=false;h=add;search=gbfs"),
    "partial-order": ("-q -i", "lm=nativeAO;useLMOrd=false;h=ff;search=gas"),
}


def enters(name: str, problem: Problem) -> bool:
    return name != "lilotane" or problem.track == "total-order"


def command(name: str, path: Path, problem: Problem) -> list[str]:
    files = [str(problem.domain), str(problem.path)]
    match name:
        case "dramaturg":
            # Its own deadline is by the clock, so it is put out of the way.
            return [str(path), "plan", *files, "--timeout", "1h", "--memory", "3.5GiB"]
        case "panda":
            grounding, heuristic = _PANDA[problem.track]
            script = f"""
                "$0/pandaPIparser" "$1" "$2" parsed >&2 &&
                "$0/pandaPIgrounder" {grounding} parsed grounded >&2 &&
                "$0/pandaPIengine" "--heuristic=lama(lazy=false;ha=false;{heuristic})" \\
                    grounded >log &&
                "$0/pandaPIparser" -c log converted >&2 && cat converted"""
            return ["sh", "-c", script, str(path / problem.track), *files]
        case "lilotane":
            return [str(path), *files, "-v=0", "-co=0"]
        case "hypertension":
            ruby = ["env", f"RUBY_THREAD_VM_STACK_SIZE={2 << 30}", "ruby", "--disable=all", "-s"]
            return [*ruby, str(path), "-IPC", *files, "typredicate", "pullup", "dejavu", "run"]
        case "aries":
            return [str(path), str(Path(__file__).resolve().with_name("aries.py")), *files]
    raise ValueError(f"no planner is called {name}")


def respelled(plan: str, problem: Problem) -> str:
    """Some peers fold letter case and hyphens. The verifier does not, so the names are put back."""

    def folded(word: str) -> str:
        return word.lower().replace("-", "_")

    word = re.compile(r"[^\s()]+")
    words = word.findall(re.sub(r";.*", "", problem.domain.read_text() + problem.path.read_text()))
    declared = {folded(name): name for name in reversed(words)} | {name: name for name in words}
    return word.sub(lambda m: declared.get(m[0]) or declared.get(folded(m[0]), m[0]), plan)
