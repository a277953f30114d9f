import pytest

from simrig_bringup.scenario import load_scenario
from simrig_core.errors import InputError

IMAGE = "/roboy/camera/image_raw"


def plan_roboy(folder, **arguments):
    return load_scenario("roboy").plan(arguments, folder)


@pytest.mark.parametrize(("arguments", "rate"), [({}, 1 / 0.333), ({"camera_rate": "25"}, 25)])
def test_camera_rate_replaces_the_sensors_own(tmp_path, arguments, rate):
    world = plan_roboy(tmp_path, **arguments).world.element
    (written,) = world.xpath(".//sensor/update_rate/text()")
    assert float(written) == pytest.approx(rate)


@pytest.mark.parametrize("shadows", ["true", "false"])
def test_shadows_can_be_turned_off(tmp_path, shadows):
    world = plan_roboy(tmp_path, shadows=shadows).world.element
    assert world.xpath("light/cast_shadows/text()") == [shadows]


@pytest.mark.parametrize(
    ("arguments", "renders", "waits"),
    [({}, True, True), ({"paused": "true"}, True, False), ({"camera": "false"}, False, False)],
)
def test_ready_waits_for_a_frame_only_if_one_will_come(tmp_path, arguments, renders, waits):
    plan = plan_roboy(tmp_path, **arguments)
    assert ("<sensor " in plan.world_file.read_text()) is renders
    assert (IMAGE in [wait.name for wait in plan.waits]) is waits


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"camera_rate": "0"}, "camera_rate must be above 0"),
        ({"camera_rate": "fast"}, "camera_rate must be a finite number"),
        ({"real_camera": "missing.mp4"}, "missing.mp4: no such camera or video"),
        ({"real_camera": "9999"}, "/dev/video9999: no such camera"),
        ({"real_camera": __file__}, "is it a video file"),
    ],
)
def test_a_bad_camera_argument_is_refused_before_anything_starts(tmp_path, arguments, message):
    with pytest.raises(InputError, match=message):
        plan_roboy(tmp_path, **arguments)
