"""Getting the kernels ready before the first question, which would otherwise wait for them."""

from simrig_footprint.checker import Checker
from simrig_footprint.footprint import Body, Footprint, Hitch
from simrig_footprint.shapes import Circle


def warm_up() -> None:
    """Load every kernel from numba's cache, or compile it into there."""
    checker = Checker(Footprint([Body("trailer", Circle(0, 0, 1), Hitch(drawbar=1))]))
    checker.check_edge((0, 0, 0), (1, 0, 0))
    checker.check_edge((0, 0, 0), (1, 0, 0), clearance=False)
    checker.collisions([(0, 0, 0)])
