"""The walker's figures in Gazebo, from scripted walkers that share a few runs."""

import math
import random

import numpy as np
import pytest
import trimesh
from PIL import Image
from scipy.spatial.transform import Rotation

from simrig_bringup.installed import shipped
from simrig_description.world_draft import World
from simrig_tests.walker_trials import Trial, run_trials
from simrig_walker.body import Body, Size
from simrig_walker.figure import FIGURE_SIZE
from simrig_walker.ground import standing_height

BODY = Body.fitting(FIGURE_SIZE)
RADIUS = BODY.radius

RAMP_FOOT_X, RAMP_SLOPE, DECK_HEIGHT = 9, math.radians(20), 1.2
STEP_X, STEP_HEIGHT = 10, RADIUS / 4
WALL_X = 13
HILLS_CORNER = (9, 3, 0)

WALK = ((1, 5, 1, 0),)
MOVES = {
    "forward": Trial((0, 0), WALK),
    "last_flat_metres": Trial((4, 0.6), WALK),
    "backward": Trial((-3, 0), ((1, 5, -1, 0),)),
    "spin": Trial((-3, 3), ((1, 5, 0, -1),)),
    "circle": Trial((-3, -4), ((1, 5, 1, 1),)),
    "ramp": Trial((8.3, 0), ((0, 5, 1, 0),)),
    "down_ramp": Trial((13, 1, DECK_HEIGHT, 0, 0, math.pi), ((0, 2.5, 1, 0),)),
    "step": Trial((8, -4.5), ((0, 4, 1, 0),)),
    "step_from_rest": Trial((9.86, -5.5), ((1, 5, 0.1, 0),)),
    "hills": Trial((9, 9), ((0, 7, 1, 0),)),
    "wall": Trial((11, -7, STEP_HEIGHT), ((0, 5, 1, 0),)),
    "turn_at_wall": Trial((12, -9, STEP_HEIGHT), ((0, 2, 1, 0), (2.5, 5.5, 0, 1))),
    "tree": Trial((2, 5), WALK),
    "side_push": Trial((-10, 0), pushes=((1, 1.2, (0, 500, 0)),)),
    "push_while_walking": Trial((-15, 3), WALK, pushes=((2, 2.2, (-500, 0, 0)),)),
    "knocked_over": Trial((-10, 10), pushes=((1, 1.2, (0, 2000, 0)),)),
    "no_ground": Trial((-20, 0, 300), ((2, 5, 1, 0),)),
    "toy": Trial((8.7, -1), ((0, 4, 0.5, 0),), size=Size(0.08, 0.1, 0.3), mass=1),
    "squat": Trial((-20, -5), WALK, size=Size(1, 1, 0.8), mass=500),
}

SETTLED, HOLD = 2, 30
RAMP_HEADINGS = {"uphill": 0, "across": math.pi / 2, "aslant": 2.4}
PLACES = [f"place_{number}" for number in range(10)]

# With Gazebo's default friction and step size.
USERS_WORLD = """<sdf version="1.9"><world name="yard">
  <include><uri>model://ground_plane</uri></include>
  <model name="yard"><static>true</static><link name="link">
    <collision name="step">
      <pose>2.5 0 0.025 0 0 0</pose><geometry><box><size>4 4 0.05</size></box></geometry>
    </collision>
    <collision name="terrain">
      <pose>-20 0 0 0 0 0</pose>
      <geometry><heightmap><uri>heights.png</uri><size>16 16 2</size></heightmap></geometry>
    </collision>
  </link></model>
</world></sdf>"""


@pytest.fixture(scope="module")
def moves(tmp_path_factory):
    return run_trials(MOVES, 7, tmp_path_factory.mktemp("moves"))


@pytest.fixture(scope="module")
def hills():
    terrain = trimesh.load(shipped("models/park/meshes/terrain.obj"), force="mesh")
    return terrain.apply_translation(HILLS_CORNER)


@pytest.fixture(scope="module")
def holds(tmp_path_factory, hills):
    """Walkers that come to a stop on the ramp, and at seeded places on the hills."""
    trials = {}
    for lane, (name, heading) in enumerate(RAMP_HEADINGS.items()):
        trials[name] = Trial((10.5, lane - 1, 0.57, 0, 0, heading), ((0.5, 1, 0.3, 0),))
    chance = random.Random(1)
    for name in PLACES:
        x, y = (corner + chance.uniform(2, 14) for corner in HILLS_CORNER[:2])
        around = hills.vertices[np.hypot(*(hills.vertices[:, :2] - (x, y)).T) < 0.6]
        start = (x, y, around[:, 2].max() + 0.02, 0, 0, chance.uniform(-math.pi, math.pi))
        trials[name] = Trial(start, ((0.5, 1, 1, 0),))
    return run_trials(trials, SETTLED + HOLD, tmp_path_factory.mktemp("holds"))


@pytest.fixture(scope="module")
def yard(tmp_path_factory):
    """Walkers in a user's world, placed on the ground as the scenario places them."""
    folder = tmp_path_factory.mktemp("yard")
    rows, columns = np.mgrid[:65, :65]
    pixels = 20 + 2 * rows + columns + 15 * np.sin(columns / 3)
    Image.fromarray(pixels.astype("u1")).save(folder / "heights.png")
    (world_file := folder / "yard.sdf").write_text(USERS_WORLD)
    world = World.read(world_file).element
    starts = {"step": (0, 0), "north_west": (-25, 5), "south_east": (-16, -5)}
    trials = {
        name: Trial((x, y, standing_height(world, x, y, BODY)), ((0.5, 3, 0.3, 0),))
        for name, (x, y) in starts.items()
    }
    return run_trials(trials, 5, folder, world_file)


def speeds(trace):
    return np.linalg.norm(np.diff(trace.position, axis=0), axis=1) / np.diff(trace.time)


@pytest.mark.parametrize("name", ["forward", "last_flat_metres", "backward", "circle", "squat"])
def test_speed_is_within_5_percent_on_the_flat(moves, name):
    assert speeds(moves[name].during(1.5, 5)) == pytest.approx(1, rel=0.05)
    assert moves[name].z == pytest.approx(0, abs=0.001)


def test_it_walks_the_way_it_is_told(moves):
    assert moves["forward"].position[-1] == pytest.approx([4, 0, 0], abs=0.02)
    assert moves["backward"].position[-1] == pytest.approx([-7, 0, 0], abs=0.02)


@pytest.mark.parametrize(("name", "rate"), [("spin", -1), ("circle", 1)])
def test_turn_rate_is_within_5_percent(moves, name, rate):
    steady = moves[name].during(1.5, 5)
    assert np.diff(steady.heading) / np.diff(steady.time) == pytest.approx(rate, rel=0.05)


def test_it_turns_on_the_spot(moves):
    assert moves["spin"].reach < 0.005


def test_the_foot_rolls_through_the_distance_walked(moves):
    trace = moves["forward"]
    assert trace.hinge_angle * RADIUS == pytest.approx(trace.x, abs=0.01)


@pytest.mark.parametrize("name", ["forward", "backward", "circle", "down_ramp"])
def test_it_stops_within_30_cm_of_a_zero_command(moves, name):
    stop = MOVES[name].commands[-1][1]
    assert speeds(moves[name].during(stop - 0.1, stop)) == pytest.approx(1, rel=0.05)
    assert moves[name].during(stop).reach < 0.3
    assert moves[name].during(stop + 1).reach < 0.001


def test_it_climbs_a_20_degree_ramp(moves):
    climbing = moves["ramp"].during(1.5, 3.5)
    assert np.polyfit(climbing.x, climbing.z, 1)[0] == pytest.approx(
        math.tan(RAMP_SLOPE), abs=0.002
    )
    assert speeds(climbing) == pytest.approx(1, rel=0.05)
    assert moves["ramp"].z[-1] == pytest.approx(DECK_HEIGHT, abs=0.002)


def test_a_walker_of_30_cm_and_1_kg_climbs_it_too(moves):
    climbed = 2 - (RAMP_FOOT_X - MOVES["toy"].start[0])
    assert moves["toy"].z[-1] == pytest.approx(climbed * math.sin(RAMP_SLOPE), abs=0.02)


@pytest.mark.parametrize("name", ["step", "step_from_rest"])
def test_it_climbs_a_step_of_a_quarter_of_the_foots_radius(moves, name):
    assert moves[name].x[-1] > STEP_X + 0.1
    assert moves[name].z[-1] == pytest.approx(STEP_HEIGHT, abs=0.002)


def test_it_crosses_rough_terrain_on_a_straight_heading(moves):
    trace = moves["hills"]
    assert trace.x[-1] - trace.x[0] > 6
    assert trace.z.max() > 0.4
    assert trace.heading == pytest.approx(0, abs=0.02)


@pytest.mark.parametrize("name", [name for name, trial in MOVES.items() if not trial.pushes])
def test_tilt_stays_under_2_degrees_even_at_steps_and_walls(moves, name):
    assert moves[name].tilt_degrees.max() < 2


@pytest.mark.parametrize(("name", "surface"), [("wall", WALL_X), ("tree", 3.8)])
def test_an_obstacle_stops_it_and_it_neither_climbs_nor_spins_its_foot(moves, name, surface):
    trace = moves[name]
    assert trace.x.max() == pytest.approx(surface - RADIUS, abs=0.005)
    assert trace.z == pytest.approx(trace.z[0], abs=0.02)
    assert trace.during(3.5).reach < 0.005
    assert np.ptp(trace.during(3.5).hinge_angle) < 0.05


def test_it_can_turn_away_from_a_wall_that_it_ran_into(moves):
    assert moves["turn_at_wall"].heading[-1] == pytest.approx(3, rel=0.05)


@pytest.mark.parametrize("name", ["side_push", "push_while_walking"])
def test_it_recovers_from_a_push(moves, name):
    [(start, _, _)] = MOVES[name].pushes
    assert 0.3 < moves[name].during(start, start + 1).tilt_degrees.max() < 10
    assert moves[name].during(start + 1).tilt_degrees.max() < 2
    assert moves[name].heading[-1] == pytest.approx(0, abs=0.02)
    assert moves[name].during(6).reach < 0.001


def test_a_blow_beyond_the_torque_bound_topples_it_and_it_gets_up(moves):
    assert moves["knocked_over"].tilt_degrees.max() > 45
    assert moves["knocked_over"].during(5).tilt_degrees.max() < 2


def test_with_no_ground_its_centre_of_mass_falls_freely_whether_braked_or_driven(moves):
    trace = moves["no_ground"]
    centre = trace.position + Rotation.from_quat(trace.rotation).apply(
        [0, 0, BODY.whole.centre_height]
    )
    assert np.ptp(trace.hinge_angle) > 10
    assert np.ptp(centre[:, :2], axis=0) == pytest.approx(0, abs=0.001)
    assert 2 * np.polyfit(trace.time, centre[:, 2], 2)[0] == pytest.approx(-9.8, abs=0.001)


@pytest.mark.parametrize("name", [*RAMP_HEADINGS, *PLACES])
def test_it_drifts_under_1_cm_in_30_seconds(holds, name):
    standing = holds[name].during(SETTLED)
    assert np.ptp(standing.time) == pytest.approx(HOLD)
    assert standing.reach < 0.01
    assert holds[name].tilt_degrees.max() < 2


def test_those_walkers_stand_on_the_ramp_and_on_sloping_terrain(holds, hills):
    for name in RAMP_HEADINGS:
        x, _, z = holds[name].position[-1]
        clearance = (z + RADIUS) * math.cos(RAMP_SLOPE) - (x - RAMP_FOOT_X) * math.sin(RAMP_SLOPE)
        assert clearance == pytest.approx(RADIUS, abs=0.005)
    centres = np.array([holds[name].position[-1] for name in PLACES]) + np.array([0, 0, RADIUS])
    _, distances, faces = trimesh.proximity.closest_point_naive(hills, centres)
    assert distances == pytest.approx(RADIUS, abs=0.005)
    assert np.median(np.degrees(np.arccos(hills.face_normals[faces, 2]))) > 10


def test_with_default_friction_it_climbs_the_step_at_a_slow_walk(yard):
    assert yard["step"].z[-1] == pytest.approx(STEP_HEIGHT, abs=0.002)


@pytest.mark.parametrize("name", ["north_west", "south_east"])
def test_it_starts_on_a_users_heightmap_and_walks_and_stops_there(yard, name):
    trace = yard[name]
    assert 0 < trace.z[0] - trace.during(0.5).z[0] < 0.15
    assert trace.x[-1] - trace.x[0] > 0.65
    assert trace.during(3.5).reach < 0.001
    assert trace.tilt_degrees.max() < 2
