"""What the library promises, on cases that can be told by eye."""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from simrig_core import InputError
from simrig_footprint import Body, Checker, Circle, Footprint, Hitch, OccupancyMap, Polygon
from simrig_footprint.shapes import placed
from simrig_planner import Planner

TUG = Body("tug", Polygon.rectangle(0.7, 0.5))
CART = Polygon.rectangle(1.0, 0.8)
HITCH = Hitch(drawbar=1.2, x=-0.3, max_angle=math.radians(70))
DEGREE = math.radians(1)
ROBOTS = {
    "on the spot": (0, None),
    "car": (0, np.float32(1.5)),
    "one cart": (1, None),
    "three carts": (3, None),
}


def train(carts):
    return Footprint([TUG, *(Body(f"cart {n + 1}", CART, HITCH) for n in range(carts))])


def box(left, low, right, high):
    return Polygon([(left, low), (right, low), (right, high), (left, high)])


def pen(gap=0.0):
    """Thin walls round (0, 0), with a gap in the one at x = 6."""
    walls = [box(-6, -6.01, 6, -6), box(-6, 6, 6, 6.01), box(-6.01, -6, -6, 6)]
    return [*walls, box(6, gap / 2, 6.01, 6), box(6, -6, 6.01, -gap / 2)]


BAY = [box(-9, -4, -0.55, 0), box(0.55, -4, 9, 0), box(-9, -5, 9, -4), box(-9, 5, 9, 6)]
"""It opens upwards, at x = 0, and is 15 cm wider than a cart on each side."""


def gears(plan):
    moves = np.diff(plan.poses[:, 0] + 1j * plan.poses[:, 1]) * np.exp(-1j * plan.poses[:-1, 2])
    return np.sign(moves.real[moves != 0])


@pytest.mark.parametrize("wanted", [None, [0.0], [0.08]])
def test_a_cart_is_reversed_into_a_bay(wanted):
    goal = (0, -1.5, math.pi / 2)
    plan = Planner(train(1), BAY).plan((-5, 2.5, 0), goal, goal_hitch_angles=wanted)
    verdict = Checker(train(1), BAY).check_path(plan.poses)
    assert verdict.outcome == "free"
    assert (gears(plan)[-1], plan.direction_changes) == (-1, 1)
    assert plan.poses[-1] == pytest.approx(goal, abs=0.005)
    assert verdict.hitch_angles == pytest.approx(wanted or plan.hitch_angles[-1], abs=DEGREE)


def test_a_cart_that_stands_before_its_bay_goes_straight_in():
    plan = Planner(train(1), BAY).plan((0, 3, math.pi / 2), (0, -1.5, math.pi / 2))
    assert (plan.length, set(gears(plan))) == (pytest.approx(4.5), {-1})


def test_three_carts_arrive_with_the_hitch_angles_that_were_asked_for():
    wanted, start = [-0.4, -0.3, -0.1], [0.3, -0.2, 0.4]
    planner = Planner(train(3), pen(1.4))
    plan = planner.plan((0, 3, 0), (14, 5, 2), hitch_angles=start, goal_hitch_angles=wanted)
    verdict = Checker(train(3), pen(1.4)).check_path(plan.poses, hitch_angles=start)
    assert verdict.outcome == "free"
    assert verdict.hitch_angles == pytest.approx(wanted, abs=DEGREE)


def test_a_car_parks_in_a_gap_a_fifth_longer_than_itself():
    car = Footprint([Body("car", Polygon.rectangle(4.5, 1.8, x=1.35))])
    street = [box(-9, -1, -1.35, 1), box(4.05, -1, 12, 1), box(-9, -2, 12, -1.2)]
    plan = Planner(car, street, turning_radius=3.5).plan((-6, 2.6, 0), (0, 0, 0))
    assert plan.direction_changes <= 6


@pytest.mark.parametrize("robot", ROBOTS)
class TestEveryRobot:
    def planner(self, robot, obstacles, **settings):
        carts, radius = ROBOTS[robot]
        return Planner(train(carts), obstacles, turning_radius=radius, **settings)

    def test_no_reverse_means_none(self, robot):
        plan = self.planner(robot, pen(2), reverse=False).plan((12, 0, 0), (1, 0, math.pi))
        assert set(gears(plan)) == {1}

    def test_the_margin_is_kept(self, robot):
        assert self.planner(robot, pen(2), margin=0.3).plan((0, 3, 0), (14, 4, 0)).clearance >= 0.3

    def test_an_eased_margin_lets_it_leave_a_wall(self, robot):
        planner, start = self.planner(robot, pen(2), margin=0.3), (0, 5.45, 0)
        refusal = planner.plan(start, (20, 4, 0))
        assert refusal.outcome == "start_collides"
        assert "within the margin of 0.3 m of polygon 2" in refusal.message
        plan = planner.plan(start, (20, 4, 0), ease_margin=True)
        gaps = planner.checker.clearances(plan.poses, plan.hitch_angles)
        assert gaps[plan.poses[:, 0] > 5.5].min() > (0.05 if robot == "three carts" else 0.15)

    def test_a_goal_with_no_yaw_is_reached_facing_any_way(self, robot):
        plan = self.planner(robot, [Circle(20, 20, 1)]).plan((0, 0, 0), (10, 4))
        assert plan.poses[-1, :2] == pytest.approx((10, 4), abs=0.005)
        assert plan.length < 1.05 * math.hypot(10, 4)

    def test_it_stays_where_it_is_if_that_is_the_goal(self, robot):
        plan = self.planner(robot, pen()).plan((1, 2, 0.3), (1, 2, 0.3 + math.tau))
        assert plan.poses.tolist() == [[1, 2, 0.3]]

    def test_a_closed_room_has_no_way_even_for_a_point(self, robot):
        plan = self.planner(robot, pen()).plan((0, 0, 0), (12, 0, 0))
        assert (plan.outcome, str(plan)) == ("no_way", "not found: no way exists, even for a point")

    def test_a_slit_is_not_said_to_stop_a_point(self, robot):
        plan = self.planner(robot, pen(0.1)).plan((0, 0, 0), (12, 0, 0))
        assert plan.outcome == "no_way"
        assert plan.message.endswith("narrower than the robot's 0.5 m")

    def test_a_gap_that_is_a_little_too_narrow_takes_all_the_time(self, robot):
        plan = self.planner(robot, pen(0.49)).plan((0, 0, 0), (12, 0, 0), time_limit=0.2)
        assert (plan.outcome, plan.is_repeatable, len(plan.searched)) == ("time_ran_out", False, 2)
        assert plan.seconds >= 0.2

    def test_it_works_ten_million_kilometres_away(self, robot):
        x, y = 9.7e9, -4.4e9
        walls = [Polygon(np.add(wall.points, (x, y))) for wall in pen(1.6)]
        planner = self.planner(robot, walls)
        plan = planner.plan((x, y + 3, 0), (x + 14, y + 4, 1))
        near = self.planner(robot, pen(1.6)).checker
        assert near.check_path(plan.poses - (x, y, 0)).outcome == "free"
        assert plan.poses[-1] == pytest.approx((x + 14, y + 4, 1), abs=0.005)

    def test_threads_share_a_planner_and_get_the_same_path(self, robot):
        planner = self.planner(robot, pen(1.6))
        with ThreadPoolExecutor(3) as pool:
            plans = list(pool.map(planner.plan, [(0, 3, 0)] * 3, [(14, 4, 1)] * 3))
        assert all(plans)
        assert len({plan.poses.tobytes() for plan in plans}) == 1


def test_an_end_that_collides_is_named_with_what_it_touches():
    planner = Planner(train(1), {"post": Circle(-1.5, 0, 0.1), "hall": box(5, -9, 30, 9)})
    assert str(planner.plan((0, 0, 0), (3, 3, 0))) == "not found: at the start, cart 1 touches post"
    assert str(planner.plan((3, 3, 0), (9, 0, 0))) == "not found: at the goal, tug touches hall"
    assert planner.plan((3, 3, 0), (0, 0, 0), goal_hitch_angles=[0]).outcome == "goal_collides"


def test_a_cart_that_would_collide_in_line_arrives_at_an_angle():
    plan = Planner(train(1), [Circle(-1.5, 0, 0.1)]).plan((-8, 4, 0), (0, 0, 0))
    assert abs(plan.hitch_angles[-1, 0]) > 0.3


def test_a_car_with_its_nose_at_a_wall_and_no_reverse_is_boxed_in():
    planner = Planner(train(0), pen(), turning_radius=1.5, reverse=False)
    assert planner.plan((5.63, 0, 0), (0, 0, 0)).outcome == "boxed_in"


def test_a_goal_a_hair_inside_the_turning_circle_needs_no_loop():
    plan = Planner(train(0), turning_radius=1, reverse=False).plan((0, 0, 0), (0.999, 1, 1.571))
    assert plan.length == pytest.approx(math.pi / 2, abs=0.01)


def test_a_long_robot_backs_out_of_a_corridor_in_which_it_cannot_turn():
    corridor = [box(-1, 0.3, 9, 1), box(-1, -1, 9, -0.3), box(9, -1, 10, 1)]
    plan = Planner(train(0), corridor).plan((8, 0, 0), (4, 3, 0))
    assert gears(plan)[0] == -1


def test_a_point_finds_no_way_out_of_thin_slanting_walls():
    walls = [Polygon(placed(wall.points, 0, 0, math.pi / 4)) for wall in pen()]
    planner = Planner(Footprint([Body("dot", Circle(0, 0, 0))]), walls)
    assert planner.plan((0, 0, 0), (12, 0, 0), time_limit=0.2).outcome == "no_way"


def test_a_point_goes_through_a_map_and_round_what_is_unknown():
    cells = np.zeros((40, 60), dtype=np.int8)
    cells[:37, 20], cells[3:, 40] = 100, -1
    point, grid = Footprint([Body("dot", Circle(0, 0, 0))]), OccupancyMap(cells, 0.1)
    ends = (0.5, 0.5, 0), (5.5, 3.5, 0)
    assert Planner(point, grid=grid).plan(*ends).length == pytest.approx(11.1, rel=0.03)
    assert Planner(point, grid=grid, unknown="free").plan(*ends).length < 7.2
    cells[:, 20] = 100
    assert Planner(point, grid=OccupancyMap(cells, 0.1)).plan(*ends).outcome == "no_way"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Planner(train(4)), "up to 3 trailers, not 4"),
        (lambda: Planner(train(0), turning_radius=-1), "turning radius must be at least 0"),
        (lambda: Planner(train(0), margin=math.nan), "margin must be finite"),
        (lambda: Planner(train(0)).plan((0, 0), (1, 1, 0)), "the start must be x, y and yaw"),
        (lambda: Planner(train(0)).plan((0, 0, 0), (1, math.inf, 0)), "the goal must be finite"),
        (lambda: Planner(train(0)).plan((0, 0, 0), (1e9, 0, 0)), "too far"),
        (lambda: Planner(train(0)).plan((0, 0, 0), (1, 1), seed=-1), "the seed must be"),
        (lambda: Planner(train(0)).plan((0, 0, 0), (1, 1), time_limit=0), "must be above 0"),
        (lambda: Planner(train(0)).plan((0, 0, 0), (1, 1), planner="a*"), "unknown planner"),
        (lambda: Planner(train(0)).plan((0, 0, 0), (1, 1), planner="hybrid"), "needs a turning"),
        (lambda: Planner(train(1)).plan((0, 0, 0), (1, 1), planner="rrt"), "with trailers, use"),
        (
            lambda: Planner(train(1)).plan((0, 0, 0), (9, 9), goal_hitch_angles=[1.5]),
            "at the goal, the hitch angle of cart 1 is 85.94 degrees, beyond its max_angle of 70",
        ),
    ],
)
def test_bad_input_is_an_error(call, message):
    with pytest.raises(InputError, match=message):
        call()
