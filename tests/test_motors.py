"""Joints on motors, against Pinocchio's inverse dynamics and against hand calculations."""

import math

import numpy as np
import pinocchio
import pytest
from roboy_communication_simulation.msg import ExternalForce
from scipy.spatial.transform import Rotation
from scipy.special import ellipk
from sensor_msgs.msg import JointState

import simrig
from simrig_core.waiting import wait_until
from simrig_ros.client import Client
from simrig_tests.rigs import joint, link, robot

G = 9.8
LIMITS = {"lower": -2, "upper": 2, "velocity": 1.5}
CRANE_PARTS = (
    link("base", 60, (1.2, 1.2, 0.2), (0, 0, 0.1), is_solid=True),
    joint("slew", "continuous", "base", "tower", (0, 0, 0.2), (0, 0, 1), effort=40, velocity=1.5),
    link("tower", 2, (0.1, 0.1, 0.6), (0, 0, 0.3)),
    joint("luff", "revolute", "tower", "boom", (0, 0, 0.6), effort=40, **LIMITS),
    link("boom", 3, (0.5, 0.05, 0.05), (0.25, 0, 0)),
    joint(
        *("extend", "prismatic", "boom", "tip", (0.5, 0, 0), (1, 0, 0)),
        **{"lower": 0, "upper": 0.3, "effort": 50, "velocity": 0.4},
    ),
    link("tip", 1),
)
LENGTH, BOB = 0.5, 2.0
SPIN_INERTIA = 6 * (0.4**2 + 0.4**2) / 12
DAMPING, FRICTION = 0.5, 0.3
BENCH = robot(
    "bench",
    link("frame", 1),
    joint("swing", "continuous", "frame", "bob", effort=30, velocity=50),
    link("bob", BOB, at=(0, 0, -LENGTH)),
    joint(
        *("spin", "continuous", "frame", "disc", (0, 1, 0), (0, 0, 1)),
        f'<dynamics damping="{DAMPING}" friction="{FRICTION}"/>',
        **{"effort": 5, "velocity": 4},
    ),
    link("disc", 6, (0.4, 0.4, 0.02)),
    joint("lead", "revolute", "frame", "first", (0, 2, 0), effort=20, **LIMITS),
    link("first", 1, at=(0.3, 0, 0)),
    joint(
        *("follow", "revolute", "frame", "second", (0, 3, 0), (0, 1, 0)),
        '<mimic joint="lead" multiplier="-0.5" offset="0.1"/>',
        **{"effort": 20, **LIMITS},
    ),
    link("second", 1, at=(0.2, 0, 0)),
    joint("posed", "revolute", "frame", "flag", (0, 4, 0), effort=0.01, **LIMITS),
    link("flag", 1, at=(0.2, 0, 0)),
    fixed_link="frame",
)
FILES = {
    "crane.urdf": robot("crane", *CRANE_PARTS),
    "pillar.urdf": robot("pillar", *CRANE_PARTS, fixed_link="base"),
    "bench.urdf": BENCH,
    "yard.yaml": """
version: 2
robots:
  - {name: fixed, kind: robot, model: pillar.urdf, motors: true, pose: [0, 0, 1, 0.2, 0, 0]}
  - {name: held, kind: robot, model: crane.urdf, motors: true, pose: [3, 0, 2, 0.3, -0.2, 1]}
  - {name: free, kind: robot, model: crane.urdf, motors: true, hold: false, pose: [6, 0, 0]}
  - {name: bench, kind: robot, model: bench.urdf, motors: "s*,lead", pose: [9, 0, 2]}
""",
}
POSE = {"slew": 0.7, "luff": -0.5, "extend": 0.2}


@pytest.fixture(scope="module")
def shared(start_shared_sim, tmp_path_factory):
    folder = tmp_path_factory.mktemp("yard")
    for name, text in FILES.items():
        (folder / name).write_text(text)
    return start_shared_sim(folder / "yard.yaml", rosbridge=False)


@pytest.fixture
def sim(shared):
    shared.reset()
    return shared


@pytest.fixture(scope="module")
def ros(shared):
    with Client(shared.domain_id) as client:
        yield client


def settle(sim, rig, positions):
    rig.command(positions)
    sim.run_until(lambda: not rig.is_moving, timeout=10, every=0.02)
    sim.step(seconds=0.05)


def holding_efforts(rig):
    """Return Pinocchio's, for the crane as it stands."""
    model = pinocchio.buildModelFromXML(FILES["crane.urdf"])
    upright = Rotation.from_quat(rig.link_pose("base").rotation).inv()
    model.gravity.linear = upright.apply((0, 0, -G))
    slew, *others = (rig.joints[name].position for name in POSE)
    angles, rest = np.array([math.cos(slew), math.sin(slew), *others]), np.zeros(3)
    return pinocchio.rnea(model, model.createData(), angles, rest, rest)


@pytest.mark.parametrize("name", ["fixed", "held", "free"])
def test_joints_arrive_and_bear_their_real_load(sim, name):
    rig = sim.robot(name)
    start = rig.pose
    settle(sim, rig, POSE)
    joints = rig.joints
    assert {key: joints[key].position for key in POSE} == pytest.approx(POSE, abs=1e-5)
    expected = holding_efforts(rig)
    assert abs(expected[1]) > 5
    assert [joints[key].effort for key in POSE] == pytest.approx(expected, rel=0.002, abs=0.01)
    within = 1e-3 if name == "free" else 1e-6
    assert rig.pose.position == pytest.approx(start.position, abs=within)
    assert rig.pose.rotation == pytest.approx(start.rotation, abs=within)


def test_a_released_base_falls_with_no_load_and_bears_it_when_held_again(sim):
    rig = sim.robot("held")
    settle(sim, rig, POSE)
    rig.hold(False)
    sim.step(seconds=0.3)
    assert rig.velocity.linear == pytest.approx((0, 0, -0.3 * G), abs=0.02)
    assert [each.effort for each in rig.joints.values()] == pytest.approx([0] * 3, abs=0.01)
    rig.hold()
    sim.step(seconds=0.1)
    assert rig.pose.position[2] == pytest.approx(2 - G * 0.3**2 / 2, abs=0.01)
    efforts = [rig.joints[key].effort for key in POSE]
    assert efforts == pytest.approx(holding_efforts(rig), rel=0.002, abs=0.01)


def test_a_move_keeps_to_the_limits_and_its_joints_arrive_together(sim):
    rig, shares, fastest = sim.robot("fixed"), [], 0.0
    rig.command(goal := {"slew": 2.0, "luff": -0.5, "extend": 0.2})
    while rig.is_moving:
        sim.step(10)
        joints = rig.joints
        shares.append([joints[name].position / goal[name] for name in goal])
        fastest = max(fastest, joints["slew"].velocity)
        assert sim.time < 5
    assert fastest == pytest.approx(1.5, abs=1e-3)
    assert np.ptp(shares, axis=1).max() < 0.01
    assert np.max(shares) == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("name", ["fixed", "held"])
def test_a_load_past_the_effort_makes_a_joint_give_way_and_it_comes_back(sim, name):
    rig = sim.robot(name)
    settle(sim, rig, {"extend": 0.25})
    along = Rotation.from_quat(rig.link_pose("tip").rotation).apply((1, 0, 0))
    weight = -G * along[2]
    rig.push("tip", -along * (48 + weight), 0.2)
    sim.step(seconds=0.2)
    assert rig.joints["extend"].position == pytest.approx(0.25, abs=1e-4)
    assert rig.joints["extend"].effort == pytest.approx(48, rel=0.005)
    rig.push("tip", -along * (55 + weight), 0.2)
    sim.step(seconds=0.2)
    # The 5 N that are too much accelerate its 1 kg.
    assert rig.joints["extend"].position == pytest.approx(0.25 - 5 * 0.2**2 / 2, abs=2e-3)
    assert rig.joints["extend"].effort == pytest.approx(50)
    sim.step(seconds=1)
    assert rig.joints["extend"].position == pytest.approx(0.25, abs=1e-5)


def test_an_unpowered_pendulum_has_its_period(sim):
    bench, amplitude, crossings = sim.robot("bench"), 1.0, []
    settle(sim, bench, {"swing": amplitude})
    bench.command(efforts={"swing": 0})
    last = amplitude
    while len(crossings) < 3:
        sim.step(10)
        if (angle := bench.joints["swing"].position) * last < 0:
            crossings.append(sim.time - 0.01 * angle / (angle - last))
        last = angle
        assert sim.time < 10
    inertia = BOB * (LENGTH**2 + 2 * 0.05**2 / 12)
    period = 4 * math.sqrt(inertia / (BOB * G * LENGTH)) * ellipk(math.sin(amplitude / 2) ** 2)
    assert crossings[2] - crossings[0] == pytest.approx(period, rel=0.001)
    assert bench.joints["swing"].effort == 0


def test_a_velocity_takes_the_effort_that_damping_and_friction_need(sim):
    bench = sim.robot("bench")
    for asked, speed in ((2.0, 2.0), (-9.0, -4.0)):
        bench.command(velocities={"spin": asked})
        sim.step(seconds=0.4)
        spin = bench.joints["spin"]
        assert spin.velocity == pytest.approx(speed, abs=1e-6)
        assert spin.effort == pytest.approx(DAMPING * speed + math.copysign(FRICTION, speed), 0.005)


def test_an_effort_works_against_inertia_damping_and_friction(sim):
    bench = sim.robot("bench")
    bench.command(efforts={"spin": 0.9 * FRICTION})
    sim.step(seconds=0.1)
    assert bench.joints["spin"].velocity == pytest.approx(0, abs=1e-6)
    bench.command(efforts={"spin": 1.5})
    sim.step(seconds=0.4)
    speed = (1.5 - FRICTION) / DAMPING * (1 - math.exp(-DAMPING * 0.4 / SPIN_INERTIA))
    assert bench.joints["spin"].velocity == pytest.approx(speed, rel=0.005)


def test_a_velocity_stops_at_a_limit_and_can_leave_it(sim):
    rig = sim.robot("fixed")
    for velocity, seconds, position in ((0.4, 1, 0.3), (-0.1, 0.5, 0.25)):
        rig.command(velocities={"extend": velocity})
        sim.step(seconds=seconds)
        assert rig.joints["extend"].position == pytest.approx(position, abs=5e-4)


def test_a_mimic_joint_follows_and_other_joints_are_still_posed(sim):
    bench = sim.robot("bench")
    bench.command({"lead": 1.0, "posed": 1.2})
    sim.step()
    assert bench.joints["posed"].position == pytest.approx(1.2, abs=1e-6)
    assert math.isnan(bench.joints["posed"].effort)
    for seconds, within in ((0.4, 0.005), (1, 1e-5)):
        sim.step(seconds=seconds)
        lead, follow = bench.joints["lead"].position, bench.joints["follow"].position
        assert follow == pytest.approx(0.1 - 0.5 * lead, abs=within)
    assert lead == pytest.approx(1, abs=1e-5)
    with pytest.raises(simrig.InputError, match="'posed' takes no efforts without motors"):
        bench.command(efforts={"posed": 1})


def test_a_reset_ends_every_mode_and_the_episode_repeats(sim):
    def episode():
        sim.robot("held").command({"luff": -1}, velocities={"slew": 1}, efforts={"extend": 9})
        sim.step(seconds=0.4)
        return [value for each in sim.robot("held").joints.values() for value in each]

    first = episode()
    sim.reset()
    sim.step(seconds=0.1)
    assert [each.position for each in sim.robot("held").joints.values()] == pytest.approx(
        [0] * 3, abs=1e-6
    )
    sim.reset()
    sim.step(seconds=0.2)
    sim.reset()
    assert episode() == pytest.approx(first, abs=1e-9)


def test_topics_take_velocities_efforts_and_pushes_and_show_the_truth(sim, ros):
    bench = sim.robot("bench")

    def wait_for(name, field, value):
        def is_there():
            sim.step(20)
            return getattr(bench.joints[name], field) == pytest.approx(value, abs=1e-3)

        wait_until(is_there, f"the {field} of {name}")

    with ros.listen("/bench/joint_states", JointState) as states:
        ros.publish("/bench/joint_commands", JointState(name=["spin"], velocity=[3.0]))
        wait_for("spin", "velocity", 3)
        ros.publish("/bench/joint_commands", JointState(name=["swing"], effort=[2.0]))
        wait_for("swing", "effort", 2)
        sim.step(20)
        truth = bench.joints
        state = states.latest(lambda m: m.position[m.name.index("spin")] == truth["spin"].position)
    for name, *values in zip(state.name, state.position, state.velocity, state.effort, strict=True):
        assert values == pytest.approx(truth[name], nan_ok=True), name
    ros.publish("/bench/external_force", ExternalForce(name="disc", x=0.1, f_y=8.0, duration=9000))
    wait_until(lambda: sim.step(20) or bench.joints["spin"].effort < 1.2, "the push to help")
