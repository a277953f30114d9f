"""How many reachable goals the hands of the arm and of Roboy meet, and how long a solve takes."""

import sys

import numpy as np

from simrig_bringup.installed import shipped
from simrig_description.robot import load_robot
from simrig_puppet.reach.skeleton import skeleton_of
from simrig_puppet.reach.solver import Solver
from simrig_tests.benchmark import compare
from simrig_tests.reaching import Judge, score

GOALS = 1000


def main() -> int:
    """Judge each answer by forward kinematics and shapes that are not the solver's."""
    results = []
    for model, link in (("arm", "hand"), ("roboy", "hand_left")):
        robot = load_robot(shipped("models", model))
        solver, judge = Solver(skeleton_of(robot)), Judge(robot)
        for with_rotation in (False, True):
            met, unlawful, seconds = score(solver, judge, link, GOALS, with_rotation=with_rotation)
            what = f"{model}, {'poses' if with_rotation else 'positions'}"
            results += [
                compare(f"{what} met", met, GOALS, "goals", at_least=0.95),
                compare("  clear and in limits", GOALS - unlawful, GOALS, "answers", at_least=1),
            ]
            median, slow, most = 1000 * np.percentile(seconds, (50, 95, 100))
            print(f"  a solve: median {median:.0f} ms, 95% within {slow:.0f}, most {most:.0f}")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
