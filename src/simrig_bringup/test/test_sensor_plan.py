import json

import pytest

from simrig_bringup.scenario import load_scenario
from simrig_core.errors import InputError

NOISE = '<noise type="gaussian"><stddev>0.25</stddev><bias_mean>2</bias_mean></noise>'
IMU = f"""<sensor name="imu" type="imu">
  <imu><angular_velocity><z>{NOISE}</z></angular_velocity></imu></sensor>"""
PITOT = f"""<sensor name="pitot" type="air_speed">
  <air_speed><pressure>{NOISE}</pressure></air_speed></sensor>"""
EYE = """<sensor name="{}" type="camera"><topic>eye</topic><update_rate>{}</update_rate>
  <camera><camera_info_topic>info</camera_info_topic><noise><stddev>{}</stddev></noise></camera>
</sensor>"""


@pytest.fixture
def plan(tmp_path):
    def make(sensors, **arguments):
        file, folder = tmp_path / "rig.sdf", tmp_path / str(len(list(tmp_path.iterdir())))
        file.write_text(
            f'<sdf version="1.9"><model name="rig"><link name="a">{sensors}</link></model></sdf>'
        )
        folder.mkdir()
        return load_scenario("robot").plan({"model": str(file), **arguments}, folder)

    return make


def parameters(plan, executable):
    return [node.parameters for node in plan.nodes if node.executable == executable]


def gazebo_seed(plan):
    words = plan.processes[0].command
    return int(words[words.index("--seed") + 1]) if "--seed" in words else None


@pytest.mark.parametrize(
    ("rate", "milliseconds"),
    [(30, 33), (25, 40), (0.07, 14285), (1000 / 29, 29), (1000, 1), (5000, 1), (0, 1)],
)
def test_a_sensor_and_the_renderer_get_the_same_period(plan, rate, milliseconds):
    world = plan(EYE.format("eye", rate, 0)).world.element
    period = 1 / float(world.findtext(".//sensor[@name='eye']/update_rate"))
    assert (int(period * 1e3), int(period * 1e9)) == (milliseconds, milliseconds * 10**6)


def test_a_seed_moves_the_noise_from_gazebo_to_the_bridge(plan, capsys):
    planned = plan(IMU, seed="0")
    assert planned.world.element.find(".//noise") is None
    noise = json.loads(parameters(planned, "topic_bridge")[0]["noise"])
    assert noise["/rig/imu"]["channels"] == {"angular_velocity/z": {"stddev": 0.25, "bias_mean": 2}}
    assert "Gazebo adds" not in "".join(capsys.readouterr())


def test_with_no_seed_gazebo_keeps_the_noise(plan):
    planned = plan(IMU)
    assert planned.world.element.findtext(".//noise/stddev") == "0.25"
    assert "noise" not in parameters(planned, "topic_bridge")[0]
    assert gazebo_seed(planned) is None


@pytest.mark.parametrize("seed", [0, 2**31 - 1, 2**32 - 1])
def test_gazebo_gets_a_seed_that_it_takes_for_one(plan, seed):
    assert 0 < gazebo_seed(plan(IMU, seed=str(seed))) < 2**31


def test_noise_that_the_seed_cannot_fix_is_kept_and_named(plan, capsys):
    assert plan(IMU + PITOT, seed="1").world.element.findtext(".//noise/stddev") == "0.25"
    assert "warning: Gazebo adds the noise of pitot, and no" in "".join(capsys.readouterr())


def test_each_camera_has_its_own_topics_and_seed_and_each_run_draws_anew(plan):
    def relays(key, **arguments):
        eyes = EYE.format("left", 5, 0.1) + EYE.format("right", 5, 0.1)
        return [each[key] for each in parameters(plan(eyes, **arguments), "relay")]

    assert len({*relays("gz_image_topic"), *relays("gz_info_topic")}) == 4
    first = relays("noise_seed", seed="1")
    assert first == relays("noise_seed", seed="1")
    others = *relays("noise_seed", seed="2"), *relays("noise_seed"), *relays("noise_seed")
    assert len({*first, *others}) == 8


@pytest.mark.parametrize(
    ("seed", "message"),
    [("-1", "at least 0"), ("1.5", "a whole number"), ("1e10", "at most 4294967295, not 1e10")],
)
def test_a_bad_seed_is_refused(plan, seed, message):
    with pytest.raises(InputError, match=f"seed must be {message}"):
        plan(IMU, seed=seed)


def test_a_cameras_noise_beyond_white_is_refused_before_anything_starts(plan):
    with pytest.raises(InputError, match="the noise of camera 'eye' must be within 1"):
        plan(EYE.format("eye", 5, 3))


def test_ready_waits_for_no_frame_of_a_triggered_camera(plan):
    snap = '<sensor name="snap" type="camera"><camera><triggered>1</triggered></camera></sensor>'
    waits = [wait.name for wait in plan(snap + EYE.format("eye", 5, 0)).waits]
    assert [name for name in waits if "image" in name] == ["/eye/image_raw"]


@pytest.mark.parametrize(
    ("element", "has_lens"),
    [
        ("", False),
        ("<distortion><k1>-0.2</k1></distortion>", True),
        ("<lens><intrinsics><fx>200</fx></intrinsics></lens>", True),
    ],
)
def test_a_relay_knows_whether_its_frames_need_the_calibration(plan, element, has_lens):
    eye = EYE.format("eye", 5, 0).replace("</camera>", f"{element}</camera>")
    assert parameters(plan(eye), "relay")[0]["has_lens"] is has_lens
