"""Payloads, sensors' errors and thrust lag, in the composed files."""

import pytest
from lxml import etree

from simrig_composer.sdf.noise import exact_noise


@pytest.mark.parametrize(
    "entry",
    [
        "{slot: payload, mass: 6, size: 0.4 0.2 0.1}",
        "{slot: payload, type: payload, mass: 6, size: [0.4, 0.2, 0.1]}",
        "{name: payload, xyz: 0.027 0 0.215, mass: 6, size: 0.4 0.2 0.1}",
    ],
)
def test_a_payload_is_a_solid_box_that_sinks_the_boat_by_its_mass(yard, entry):
    assert yard.vehicle(entry).hull.rest.draft == pytest.approx(20.5 / 387.45, abs=1e-5)
    link = etree.fromstring(yard.files(entry)["blueboat.urdf"]).find("link[@name='payload']")
    assert link.xpath(".//box/@size") == ["0.4 0.2 0.1"] * 2
    assert link.xpath(".//origin/@xyz") == ["0 0 0.05"] * 3
    inertia = [float(link.find(".//inertia").get(key)) for key in ("ixx", "iyy", "izz")]
    assert inertia == pytest.approx([0.025, 0.085, 0.1])


def test_one_payload_does_not_change_another(yard):
    files = yard.files("{slot: payload, mass: 6}", "{type: payload, name: aft, xyz: -0.2 0 0.2}")
    urdf = etree.fromstring(files["blueboat.urdf"])
    assert urdf.xpath("link[@name='payload' or @name='aft']//mass/@value") == ["6", "1"]


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ("{slot: payload, mass: 90}", "the boat would sink"),
        ("{slot: payload, mass: 0}", "mass must be"),
        ("{slot: payload, mass: 1, size: 1 0 1}", "size must be a length, width and height"),
        ("{slot: payload, type: imu, mass: 1}", "imu has its own"),
        ("{slot: ping, of: ping_mount, sensor: {noise: -1}}", "noise must be"),
        ("{slot: ping, of: ping_mount, sensor: {cone: 25}}", "at most 90deg"),
        ("{slot: payload, type: imu, sensor: {noise: 1}}", "gyro_noise"),
    ],
)
def test_a_bad_option_is_explained(yard, entry, words):
    assert words in yard.refusal(entry)


def test_gazebos_thrusters_take_no_lag(yard):
    assert "Gazebo's thrusters have none" in yard.refusal(
        more="thrust_lag: 1\nhydrostatics: gazebo"
    )


def test_sensors_are_exact_unless_they_are_given_errors(yard):
    parts = [f"{{type: {t}, name: {t}, xyz: 0 0 0.2}}" for t in ("imu", "gps", "depth_sensor")]
    assert b"noise" not in yard.files(*parts)["model.sdf"]
    assert not any(exact_noise(each.sensor, 1025) for each in yard.vehicle(*parts).sensors)


def test_a_folder_has_the_errors_in_gazebos_own_terms(yard):
    gps = "{type: gps, name: gps, xyz: 0 0 0.2, sensor: {noise: 1.112, vertical_bias: 3}}"
    model = etree.fromstring(yard.files(gps)["model.sdf"])
    assert float(model.findtext(".//horizontal/noise/stddev")) == pytest.approx(1e-5)
    assert model.findtext(".//vertical/noise/bias_stddev") == "3"


def test_a_propeller_that_swivels_is_left_to_gazebo(yard):
    pod = "{type: t200_thruster, name: pod, xyz: 0 0 -0.1, joint: continuous, axis: 0 0 1}"
    files = yard.files(pod, "{type: t200_prop_cw, name: screw, parent: pod, xyz: 0 0 0}")
    model = etree.fromstring(files["model.sdf"])
    assert model.xpath("//plugin[contains(@name, 'Thruster')]/joint_name/text()") == ["screw_joint"]
    assert len(model.xpath("//thruster")) == 2
