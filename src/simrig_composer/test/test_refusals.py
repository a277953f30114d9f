import contextlib
import random
import re

import pytest

from simrig_composer.folder import vehicle_files
from simrig_composer.vehicle import resolve
from simrig_core.errors import InputError

IMU = "type: imu, xyz: 0 0 0"


@pytest.mark.parametrize(
    ("parts", "line", "words"),
    [
        (["{slot: mast, typ: imu}"], 4, "unknown key 'typ' (did you mean 'type'?); valid: axis,"),
        (["{slot: ping, on: ping_mount}"], 4, "unknown key 'on'"),
        (["{slot: must, type: none}"], 4, "valid: flag, mast, motor_port, motor_stbd, payload,"),
        (["{slot: ping, of: bracket}"], 4, "unknown instance 'bracket'; valid: base_link, flag,"),
        (["{slot: payload, type: lidr}"], 4, "unknown type 'lidr' (did you mean 'lidar'?); valid:"),
        (["{slot: motor_port, type: t200_prop_cw}"], 4, "valid: m200_weedless_prop_ccw, t200_"),
        (["{slot: mast}"], 4, "needs a type; valid: blueboat_antenna_mast, none"),
        (["{slot: motor_port}", "{slot: prop_port}"], 5, "set twice, first on line 4"),
        ([f"{{{IMU}, name: flag}}"], 4, "duplicate name 'flag'"),
        ([f"{{{IMU}, name: ping_beam}}"], 4, "duplicate name 'ping_beam'"),
        ([f"{{{IMU}, name: windage}}"], 4, "duplicate name 'windage'"),
        ([f"{{{IMU}, name: a, parent: b}}", f"{{{IMU}, name: b, parent: a}}"], 4, "a -> b -> a"),
        ([f"{{{IMU}, name: a, parent: deck}}"], 4, "unknown parent 'deck'; valid: base_link,"),
        ([f"{{{IMU}}}"], 4, "needs the key 'name'"),
        ([f"{{{IMU}, name: a}}", f"{{{IMU}, name: b, topic: a}}"], 5, "topic /blueboat/a/data"),
        ([f"{{{IMU}, name: my-imu}}"], 4, "ROS cannot use the name 'my-imu'; valid: a letter"),
        ([f"{{{IMU}, name: '${{1+1}}'}}"], 4, "ROS cannot use the name '${1+1}'"),
        ([f"{{{IMU}, name: a, topic: '<x/>'}}"], 4, "ROS cannot use the topic '<x/>'"),
        ([f"{{{IMU}, name: a, rpy: '$(env HOME) 0'}}"], 4, "rpy must be a finite number"),
        (
            [f"{{{IMU}, name: a, sensor: {{fov: 1}}}}"],
            4,
            "unknown key 'fov'; valid: accel_bias, accel_noise, gyro_bias",
        ),
        (["{slot: flag, topic: colours}"], 4, "has no topic to rename"),
        (["{slot: motor_port, bridge: {direction: GZ_TO_ROS}}"], 4, "valid: ROS_TO_GZ"),
    ],
)
def test_a_fault_is_given_with_its_line_and_the_valid_choices(yard, parts, line, words):
    first = yard.refusal(*parts).splitlines()[0]
    assert first.startswith(f"boat.yaml:{line}: ")
    assert words in first


def test_all_faults_come_at_once_and_none_twice(yard):
    text = yard.refusal(
        "{slot: must, type: none}",
        "{slot: payload, type: lidr, name: top}",
        f"{{{IMU}, name: on_top, parent: top}}",
        f"{{{IMU}, name: 2nd}}",
        "{slot: motor_port, topic: motor_stbd}",
        more="colour: red\nversion: 2\n",
    )
    assert list(map(int, re.findall(r"(?m)^boat.yaml:(\d+):", text))) == [4, 5, 7, 8, 9, 10]


@pytest.mark.parametrize(
    ("mass", "xyz", "words"),
    [
        (56, "0 0 0", "sink: it weighs 70.50 kg, and its pontoons displace at most 69.74 kg"),
        (20, "0.027 0 2", "capsize: it weighs 34.50 kg"),
        (30, "0.027 0.6 0.2", "finds no balance within 45 degrees"),
    ],
)
def test_a_boat_that_would_not_float_is_refused_with_its_figures(yard, mass, xyz, words):
    yard.part("lead", mass=mass)
    text = yard.refusal(f"{{type: lead, name: lead, xyz: {xyz}}}")
    assert text.startswith("boat.yaml:2: the boat would")
    assert words in text


def test_one_segment_capsizes_only_under_stock_buoyancy(yard):
    hull = yard.config().read_text().splitlines(True)[1].replace("segments: 6", "segments: 1")
    assert yard.vehicle(hull=hull).hull.rest.draft == pytest.approx(0.0374, abs=1e-4)
    assert "more segments" in yard.refusal(hull=hull, more="hydrostatics: gazebo")


@pytest.mark.parametrize(
    ("terms", "words"),
    [("xDotU: -20", "valid: -6.861 to 0"), ("nR: -5000", "diverge"), ("xU: 3", "must be negative")],
)
def test_hydrodynamics_that_would_diverge_are_refused(yard, terms, words):
    assert words in yard.refusal(more=f"hydrodynamics: {{{terms}}}")


def test_a_users_broken_part_is_named(yard):
    yard.part("loop", "slots: [{name: next, xyz: 0 0 1, default: loop}]")
    yard.part("fan", "drive: {diameter: 0.1, max_thrust: 5, min_thrust: 5, rotation: left}")
    yard.part("odd", body="<gazebo/>")
    yard.part("typo", mass="${kilos}")
    text = yard.refusal(
        *(f"{{type: {t}, name: {t}, xyz: 0 0 0}}" for t in ("loop", "fan", "odd", "typo"))
    )
    assert "cycle: loop -> loop" in text
    assert "fan/part.yaml:1: min_thrust must be negative" in text
    assert "fan/part.yaml:1: unknown rotation 'left'; valid: ccw, cw" in text
    assert "odd/part.xacro: unknown element of a part's link 'gazebo'" in text
    assert re.search("typo/part.xacro: xacro: .*kilos", text)


def test_a_duplicate_key_an_alias_bomb_and_a_huge_file_are_refused(yard):
    assert "duplicate key 'base'" in yard.refusal(more="base: {}")
    bomb = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(9))
    assert "aliases expand" in yard.refusal(more=bomb)
    assert "limit of 0.25 MiB" in yard.refusal(more="#" * 300_000)


@pytest.mark.parametrize("name", ["survey_boat", "bluerov2"])
def test_a_damaged_config_is_composed_or_refused_but_never_crashes(yard, name):
    dice = random.Random(name)
    words = re.split(r"([\w.-]+)", (yard.shipped / f"{name}.yaml").read_text())
    junk = ["", "[]", "{}", "~", "0", "-1", "1e308", "1e-320", ".nan", "none", "[[a]]", "é", "'<&'"]
    for _ in range(60):
        damaged = list(words)
        for index in dice.sample(range(1, len(words), 2), 2):
            damaged[index] = dice.choice(dice.choice((junk, words[1::2])))
        yard.path.write_text("".join(damaged))
        with contextlib.suppress(InputError):
            assert b"nan " not in vehicle_files(resolve(yard.path))["model.sdf"]
