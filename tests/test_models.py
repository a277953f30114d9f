"""Every shipped model and world, as sdformat reads it."""

import functools
import math
import os
import subprocess

import numpy as np
import pytest
from lxml import etree

from simrig_bringup.installed import shipped
from simrig_core.transforms import Transform

MODELS = sorted(shipped("models").glob("*/model.sdf"))
WORLDS = sorted(shipped("worlds").glob("*.world"))


def label(path):
    return f"{path.parent.name}/{path.name}"


def gz_sdf(option, path):
    env = {**os.environ, "SDF_PATH": str(shipped("models"))}
    command = ["gz", "sdf", "--force-version", "14", option, path]
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=60)


@functools.cache
def model(name):
    return etree.parse(shipped("models", name, "model.sdf")).find("model")


def pose_of(element, tag="pose"):
    numbers = [float(word) for word in element.findtext(tag, "0 0 0 0 0 0").split()]
    return Transform.from_xyz_rpy(numbers[:3], numbers[3:])


def joint_position(robot, name):
    joint = robot.find(f"joint[@name='{name}']")
    child = robot.find(f"link[@name='{joint.findtext('child')}']")
    return np.array((pose_of(child) @ pose_of(joint)).position)


def reach(link):
    """Return a bound on how far the link's visible shapes are from its centre of mass."""
    centre = pose_of(link.find("inertial")).position
    return max(
        math.dist(pose_of(visual).position, centre)
        + sum(abs(float(word)) for word in " ".join(visual.find("geometry").itertext()).split())
        for visual in link.iter("visual")
    )


@pytest.mark.parametrize("path", MODELS + WORLDS, ids=label)
def test_sdformat_has_nothing_to_say(path):
    result = gz_sdf("--check", path)
    lines = (result.stdout + result.stderr).splitlines()
    # Harmonic's sensors take their frame from this element alone, yet SDF does not define it.
    assert [line for line in lines if line and "Element[gz_frame_id]" not in line] == ["Valid."]


def test_sdformat_would_speak_of_a_fault(tmp_path):
    path = tmp_path / "model.sdf"
    path.write_text(shipped("models/pabi/model.sdf").read_text().replace("mass>", "weight>"))
    assert "weight" in gz_sdf("--check", path).stderr


@pytest.mark.parametrize("name", ["pabi", "roboy"])
def test_every_link_has_the_inertia_of_a_real_body_of_its_size(name):
    for link in model(name).iter("link"):
        given = {term.tag[1:]: float(term.text) for term in link.find("inertial/inertia")}
        tensor = [[given.get("".join(sorted(a + b)), 0) for b in "xyz"] for a in "xyz"]
        least, middle, most = np.linalg.eigvalsh(tensor)
        assert 0 < least <= most <= 1.001 * (least + middle), link.get("name")
        gyration_radius = math.sqrt(most / float(link.findtext("inertial/mass")))
        assert 0.1 < gyration_radius / reach(link) < 1, link.get("name")


def test_pabi_has_its_masses_and_lengths():
    pabi = model("pabi")
    masses = {link.get("name"): float(link.findtext("inertial/mass")) for link in pabi.iter("link")}
    assert masses == {
        "hip": 4.41,
        **dict.fromkeys(("thigh_left", "thigh_right"), 2.32),
        **dict.fromkeys(("shank_left", "shank_right"), 1.87),
    }
    left, right, knee = (
        joint_position(pabi, n) for n in ("Groin_left", "Groin_right", "Knee_left")
    )
    assert left - right == pytest.approx([0, 0.17, 0])
    assert left - knee == pytest.approx([0, 0, 0.38])


def test_roboy_has_its_heights_and_its_camera():
    roboy = model("roboy")
    heights = {"ankle": 0.05, "knee": 0.28, "groin": 0.54, "elbow": 0.75, "shoulder": 0.97}
    for side in ("left", "right"):
        found = {part: joint_position(roboy, f"{part}_{side}")[2] for part in heights}
        assert found == pytest.approx(heights)
    assert pose_of(roboy.find("link[@name='camera_link']")).position[2] == 1.25
    sensor = roboy.find(".//sensor")
    settings = ("update_rate", "camera/clip/near", "camera/clip/far", "camera/noise/stddev")
    assert [float(sensor.findtext(path)) for path in settings] == [3, 0.1, 100, 0.007]


@pytest.mark.parametrize("name", ["camera", "pabi"])
def test_the_window_looks_at_the_robot(name):
    view = etree.parse(shipped("worlds", f"{name}.world")).find(".//gui/plugin[camera_pose]")
    ahead, left, up = pose_of(view, "camera_pose").inverse().apply((0, 0, 0.6))
    assert 1 < ahead < 3
    assert math.hypot(left, up) < 0.15 * ahead
