import itertools

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.spatial.transform import Rotation

from simrig_core.xml_reader import parse_xml, xml_value
from simrig_description.model.overlap import SLACK, overlapping


def depth(boxes):
    """Return the radius of the largest ball that is in both boxes; negative if they are apart."""
    rows, limits = [], []
    for centre, rpy, size in boxes:
        axes = Rotation.from_euler("xyz", rpy).as_matrix().T
        for (axis, side), sign in itertools.product(zip(axes, size, strict=True), (1, -1)):
            rows.append([*(sign * axis), 1])
            limits.append(side / 2 + sign * axis @ centre)
    return -linprog([0, 0, 0, -1], rows, limits, bounds=(None, None)).fun


def model(name, centre, rpy, size):
    shape = f"<geometry><box><size>{xml_value(size.tolist())}</size></box></geometry>"
    link = f"<link name='l'><collision name='c'>{shape}</collision></link>"
    pose = xml_value([*centre.tolist(), *rpy.tolist()])
    return parse_xml(f"<model name='{name}'><pose>{pose}</pose>{link}</model>", "a box")


def test_two_boxes_overlap_where_a_linear_program_finds_a_point_in_both():
    dice, outcomes = np.random.default_rng(3), []
    for _ in range(300):
        boxes = [
            (dice.uniform(0, 1, 3), dice.uniform(-3, 3, 3), dice.uniform(0.1, 1.2, 3)) for _ in "ab"
        ]
        if not 0 <= (deepest := depth(boxes)) <= SLACK:
            found = overlapping(model(name, *box) for name, box in zip("ab", boxes, strict=True))
            assert found == [("a", "b")] * (deepest > 0)
            outcomes.append(bool(found))
    assert np.mean(outcomes) == pytest.approx(0.5, abs=0.3)


def test_one_box_may_stand_on_another():
    cubes = [model(f"at_{z}", np.array([0, 0, z]), np.zeros(3), np.ones(3)) for z in (0, 0.999)]
    assert overlapping(cubes) == []
