"""Cases whose answers are known in closed form."""

import math
import pickle

import numpy as np
import pytest

from simrig_core import InputError
from simrig_footprint import Body, Checker, Circle, Footprint, Hitch, OccupancyMap, Polygon
from simrig_footprint.kernels.following import follow, follow_edges
from simrig_footprint.kernels.moving import sweep
from simrig_footprint.kernels.standing import gaps_at
from simrig_footprint.warm_up import warm_up

BOX = Footprint([Body("box", Polygon.rectangle(1.0, 0.6))])
TUG = Body("tug", Polygon.rectangle(0.7, 0.5))
TOWING = Footprint([TUG, Body("cart", Polygon.rectangle(1.0, 0.8), Hitch(drawbar=1.2))])


def one_cell(value, column=44, row=40):
    cells = np.zeros((100, 100), dtype=np.int8)
    cells[row, column] = value
    return OccupancyMap(cells, 0.05)


def test_a_cell_wholly_inside_the_outline_is_a_collision():
    verdict = Checker(BOX, grid=one_cell(100)).check_pose((2.025, 2.025, 0))
    assert verdict.contact.obstacle == "occupied cell (44, 40)"


def test_a_body_wholly_inside_an_obstacle_is_a_collision():
    verdict = Checker(BOX, {"hall": Polygon.rectangle(9, 9)}).check_pose((0, 0, 0))
    assert verdict.contact.obstacle == "hall"


@pytest.mark.parametrize(("unknown", "blocks"), [("blocked", True), ("free", False)])
def test_unknown_cells_and_the_space_off_the_map(unknown, blocks):
    checker = Checker(BOX, grid=one_cell(-1), unknown=unknown)
    poses = [(2, 2, 0), (0.4, 4, 0), (-50, 0, 0), (4, 4, 0)]
    assert checker.collisions(poses).tolist() == [blocks, blocks, blocks, False]


def test_a_costmaps_inflation_does_not_block():
    assert not Checker(BOX, grid=one_cell(99)).collides(2, 2, 0)


def test_a_turned_map():
    grid = OccupancyMap([[0, 0, 100]], 1.0, (0, 0, math.pi / 2))
    checker = Checker(Footprint([Body("dot", Circle(0, 0, 0.1))]), grid=grid, unknown="free")
    assert checker.clearances([(-0.5, 2.5, 0), (-0.5, 1, 0)]) == pytest.approx([0, 0.9])


def test_touching_is_a_collision():
    checker = Checker(BOX, [Circle(0, 0.4, 0.1)])
    assert checker.collides(0, 0, 0)
    assert not checker.collides(0, -1e-7, 0)
    assert checker.check_edge((-5, 0, 0), (5, 0, 0)).collision


def test_a_turn_on_the_spot_hits_what_both_its_ends_clear():
    verdict = Checker(BOX, [Circle(0.6, 0, 0.05)]).check_edge((0, 0, 0), (0, 0, math.pi / 2))
    assert math.degrees(verdict.contact.pose[2]) == pytest.approx(23.6, abs=0.1)


def test_yaw_takes_the_shorter_arc():
    arm = Footprint([Body("arm", Polygon.rectangle(1, 0.1, x=0.5))])
    assert not Checker(arm, [Circle(0.8, 0, 0.1)]).check_edge((0, 0, 3), (0, 0, -3)).collision
    assert Checker(arm, [Circle(-0.8, 0, 0)]).check_edge((0, 0, 3), (0, 0, -3)).collision


def test_a_point_on_a_kilometre_long_edge_is_found():
    contact = Checker(BOX, [Circle(777, 0.1, 0)]).check_edge((0, 0, 0), (1000, 0, 0)).contact
    assert contact.distance == pytest.approx(776.5, abs=1e-6)
    assert contact.point == pytest.approx((777, 0.1))


def test_a_circling_cart_settles_inside_the_tugs_track():
    angles = np.linspace(0, 2 * math.tau, 2000)
    circle = np.column_stack([2 * np.cos(angles), 2 * np.sin(angles), angles + math.pi / 2])
    rigid = Footprint([TUG, Body("cart", Polygon.rectangle(1.0, 0.8, x=-1.2))])
    assert Checker(TOWING, [Circle(0, 0, 1.3)]).check_path(circle).contact.body == "cart"
    corner = math.hypot(2 - 0.4, 0.7)
    for footprint, radius, clearance in (
        (rigid, 1.3, corner - 1.3),
        (TOWING, 1.0, 1.6 - 0.4 - 1.0),
    ):
        verdict = Checker(footprint, [Circle(0, 0, radius)]).check_path(circle)
        assert verdict.clearance == pytest.approx(clearance, abs=0.001)


def test_a_cart_straightens_along_a_tractrix():
    checker = Checker(TOWING, [Circle(2.35, 0, 0)])
    contact = checker.check_edge((0, 0, 0), (5, 0, 0), hitch_angles=[1.0]).contact
    expected = 2 * math.atan(math.tan(0.5) * math.exp(-contact.distance / 1.2))
    assert contact.hitch_angles[0] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("clearance", [True, False])
def test_a_free_verdict_has_the_hitch_angles_at_its_end(clearance):
    verdict = Checker(TOWING).check_edge(
        (0, 0, 0), (2, 0, 0), hitch_angles=[1], clearance=clearance
    )
    expected = 2 * math.atan(math.tan(0.5) * math.exp(-2 / 1.2))
    assert verdict.hitch_angles == pytest.approx([expected], abs=1e-7)


def test_a_batch_and_a_quick_edge_say_what_the_full_check_does():
    rng = np.random.default_rng(7)
    carts = [Body(f"cart {n}", Polygon.rectangle(1, 0.8), Hitch(1.2, -0.4, 0.9)) for n in (1, 2)]
    posts = [Circle(x, y, 0.0) for x, y in rng.uniform(-9, 9, (30, 2))]
    checker = Checker(Footprint([TUG, *carts]), posts)
    starts, angles = rng.uniform(-6, 6, (1500, 3)), rng.uniform(-0.9, 0.9, (1500, 2))
    ends = starts + rng.normal(0, 0.3, starts.shape)
    ends[5] += (2000, 0, 0)  # Too long for the arrays that are kept at hand.
    batch, outcomes = checker.check_edges(starts, ends, hitch_angles=angles), set()
    for start, end, row, *answer in zip(starts, ends, angles, *batch, strict=True):
        full = checker.check_edge(start, end, hitch_angles=row)
        quick = checker.check_edge(start, end, hitch_angles=row, clearance=False)
        assert (quick.outcome, answer[0]) == (full.outcome, full.collision)
        assert [*quick.hitch_angles, *answer[1]] == pytest.approx(2 * full.hitch_angles, abs=1e-6)
        outcomes.add(full.outcome)
    assert outcomes == {"free", "collision", "jackknife"}
    one_by_one = [checker.collides(*pose, row) for pose, row in zip(starts, angles, strict=True)]
    assert checker.collisions(starts, angles).tolist() == one_by_one
    gaps = [checker.clearances([pose], row)[0] for pose, row in zip(starts, angles, strict=True)]
    assert checker.clearances(starts, angles) == pytest.approx(gaps)
    assert 100 < sum(one_by_one) < 1000


def test_the_heading_mode_decides_and_is_named():
    checker, points = Checker(BOX, [Circle(0.45, 1, 0.05)]), [(0, 0), (0, 1), (0, 2)]
    verdict = checker.check_path(points)
    assert (verdict.heading, verdict.clearance) == ("tangent", pytest.approx(0.1))
    assert checker.check_path(points, heading="given").collision


def test_a_tangent_path_turns_at_its_corners():
    contact = Checker(BOX, [Circle(5.38, 0.42, 0)]).check_path([(0, 0), (5, 0), (5, 5)]).contact
    assert contact.distance == 5
    assert 0 < contact.pose[2] < math.pi / 2


def test_a_jackknife_has_its_place():
    verdict = Checker(TOWING).check_path([(0, 0), (3, 0), (0, 1)])
    assert (verdict.outcome, verdict.collision, verdict.contact.body) == ("jackknife", True, "cart")
    assert verdict.contact.pose == pytest.approx((3, 0, math.radians(100)))


def test_a_short_reverse_is_decided_and_a_long_one_is_not():
    assert Checker(TOWING).check_edge((0, 0, 0), (-8, 0, 0)).outcome == "free"
    verdict = Checker(TOWING).check_edge((0, 0, 0), (-100, 0, 0))
    assert (verdict.outcome, verdict.collision) == ("undecided", True)
    assert "cannot be bounded" in str(verdict)


def test_a_long_train_is_decided_over_a_long_way():
    carts = [Body(f"cart {n}", Polygon.rectangle(1, 0.8), Hitch(1.2, -0.6)) for n in range(8)]
    x = np.linspace(0, 100, 400)
    verdict = Checker(Footprint([TUG, *carts])).check_path(np.column_stack([x, np.sin(x / 3)]))
    assert verdict.outcome == "free"


def test_clearance_from_a_far_obstacle_during_a_turn():
    verdict = Checker(BOX, [Circle(300, 0, 1)]).check_edge((0, 0, 0), (0, 0, 3))
    assert verdict.clearance == pytest.approx(299 - math.hypot(0.5, 0.3), abs=0.001)


@pytest.mark.parametrize("tolerance", [1e-6, 1e-3, 0.1])
def test_the_tolerance_holds_at_utm_coordinates(tolerance):
    x, y, reach = 5e5, 5e6, math.hypot(0.5, 0.3)
    for gap, collides in ((-1e-7, True), (1.01 * tolerance, False)):
        checker = Checker(BOX, [Circle(x + reach + gap, y, 0)], tolerance=tolerance)
        assert checker.check_edge((x, y, 0), (x, y, 3)).collision == collides


def test_the_tolerance_holds_at_ten_million_kilometres():
    x, y, reach = 9e9, -1e10, math.hypot(0.5, 0.3)
    for gap, collides in ((-1e-5, True), (0.00101, False)):
        checker = Checker(BOX, [Circle(x + reach + gap, y, 0)])
        assert checker.check_edge((x, y, 0), (x, y, 3)).collision == collides
        assert checker.check_edges([(x, y, 0)], [(x, y, 3)]).collision[0] == collides
    with pytest.raises(InputError, match="need a tolerance of"):
        Checker(BOX, [Circle(x, y, 0)], tolerance=1e-6)


def test_padding_only_grows_a_body():
    cart = Footprint([Body("cart", Polygon.rectangle(1, 0.8, x=-1))], padding=0.1)
    gaps = Checker(cart, [Circle(0, 0, 0)]).clearances([(0, 0, 0), (2, 0, 0)])
    assert gaps == pytest.approx([0.4, 0.4])


def test_the_swept_area_of_a_straight_move():
    areas = Checker(BOX).swept_areas([(0, 0), (4, 0)])
    assert areas["box"].area == pytest.approx(5 * 0.6, rel=0.01)


def test_nothing_is_compiled_again_for_other_kinds_of_input():
    warm_up()
    checker = Checker(TOWING, [Polygon.rectangle(1, 1, x=9)], one_cell(100), unknown="free")
    checker.check_path(np.array([(0, 0, 0), (5, 1, 1)], dtype=np.float32))
    checker.clearances(np.zeros((3, 3), dtype=int).T)
    checker.collides(0, 0, 0)
    checker.check_edges(np.zeros((3, 3), dtype=int).T, np.ones((3, 3)), hitch_angles=[0])
    kernels = (gaps_at, sweep, follow, follow_edges)
    assert [len(kernel.signatures) for kernel in kernels] == [1, 1, 1, 1]


def test_a_checker_can_be_sent_to_another_process():
    checker = Checker(BOX, [Circle(0, 0, 1)])
    assert checker.collides(0, 0, 0)
    assert pickle.loads(pickle.dumps(checker)).collides(0, 0, 0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda checker: checker.collides(0, math.nan, 0), "finite"),
        (lambda checker: checker.collisions([(0, 0, math.inf)]), "finite"),
        (lambda checker: checker.collisions([(0, 0)]), "N x 3"),
        (lambda checker: checker.check_path([]), "empty"),
        (lambda checker: checker.collides(0, 0, 1e9), "angles of a pose must be finite"),
        (lambda checker: checker.collides(0, 0, 0, [math.nan]), "finite"),
        (
            lambda checker: checker.check_edge((0, 0, 0), (1, math.nan, 0), clearance=False),
            "finite",
        ),
        (lambda checker: checker.check_edge((0, 0), (1, 0, 0, 0), clearance=False), "x, y and yaw"),
        (lambda checker: checker.check_edges([(0, 0, 0)], np.zeros((2, 3))), "as many ends"),
        (lambda checker: checker.collisions(np.zeros((3, 3)), np.zeros((2, 1))), "each trailer"),
        (lambda checker: checker.check_path([(0, 0), (math.nan, 1)]), "finite"),
        (lambda checker: checker.check_path([(1, 1), (1, 1)]), "no tangent"),
        (lambda checker: checker.check_path([(0, 0), (1e8, 0)]), "check it in parts"),
        (lambda checker: checker.check_pose((0, 0, 0), hitch_angles=[0, 0]), "each trailer"),
        (lambda _: Polygon([(0, 0), (1, 1), (1, 0), (0, 1)]), "cross itself"),
        (lambda _: Checker(BOX, tolerance=0), "tolerance must be"),
    ],
)
def test_bad_input_is_an_error_and_never_free(call, message):
    with pytest.raises(InputError, match=message):
        call(Checker(TOWING))
