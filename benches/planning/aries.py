"""Runs Aries through its Python package, and prints its plan in the competition's format."""

import graphlib
import itertools
import sys

from unified_planning.io import PDDLReader
from unified_planning.model.htn import Method, TaskNetwork
from unified_planning.plans import ActionInstance
from unified_planning.plans.hierarchical_plan import Decomposition
from up_aries import Aries


def main(domain: str, problem_path: str) -> None:
    problem = PDDLReader().parse_problem(domain, problem_path)
    plan = Aries().solve(problem).plan
    if plan is None:
        return
    steps = plan.action_plan.actions
    places = {id(step): place for place, step in enumerate(steps)}
    fresh = itertools.count(len(steps))
    lines = []

    def visit(network: Method | TaskNetwork, decomposition: Decomposition) -> str:
        children = []
        for name in _in_order(network):
            child = decomposition.subtasks[name]
            if isinstance(child, ActionInstance):
                children.append(places[id(child)])
                continue
            method = child.method
            values = dict(zip(method.parameters, child.parameters, strict=True))
            head = method.achieved_task
            task = " ".join([head.task.name, *(str(values[name]) for name in head.parameters)])
            children.append(next(fresh))
            below = visit(method, child.decomposition)
            lines.append(f"{children[-1]} {task} -> {method.name} {below}")
        return " ".join(map(str, children))

    root = visit(problem.task_network, plan.decomposition)
    print("==>")
    for place, step in enumerate(steps):
        print(place, step.action.name, *step.actual_parameters)
    print(f"root {root}", *lines, "<==", sep="\n")


def _in_order(network: Method | TaskNetwork) -> list[str]:
    sorter = graphlib.TopologicalSorter({task.identifier: set[str]() for task in network.subtasks})
    for earlier, later in network.partial_order():
        sorter.add(later, earlier)
    return list(sorter.static_order())


if __name__ == "__main__":
    main(*sys.argv[1:])
