"""The viewer against a boat and a submersible: what it shows, and what happens when it is lost."""

import contextlib
import re
import time

import numpy as np
import pytest
from geometry_msgs.msg import Twist, Vector3
from nav_msgs.msg import Odometry
from playwright.sync_api import expect
from std_msgs.msg import Float64

from simrig_core.waiting import wait_until
from simrig_tests.run import Run
from simrig_tests.sailing import NO_PING, boat_config, speed_of
from simrig_tests.viewer import Viewer, chromium, stalled, where

SCENARIO = """version: 2
world: water
robots:
  - {name: gull, kind: boat, config: boat.yaml}
  - {name: rov, kind: boat, config: bluerov2, pose: [30, 0, -2], camera: false}
objects:
  - {name: mark, box: [0.4, 0.4, 0.4], pose: [32, 1, -2.4], colour: green, static: true}
"""
SIZE = (900, 420)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("boats")
    boat_config(folder / "boat.yaml", parts=NO_PING)
    (folder / "pair.yaml").write_text(SCENARIO)
    with Run(folder / "pair.yaml", rosbridge="simrig") as run:
        yield run


@pytest.fixture(scope="module")
def browser():
    with chromium() as start:
        yield start()


@pytest.fixture
def viewer(run, browser):
    with Viewer(browser, run.port, size=SIZE) as viewer:
        yield viewer
    run.reset()


@pytest.fixture
def thrust(run):
    with run.ros.listen("/gull/motor_port/thrust", Float64) as listener:
        yield listener


def fact(viewer, name):
    return float(re.search(rf"{name}\s+(-?[\d.]+)", viewer.card.inner_text())[1])


@contextlib.contextmanager
def closed(run, viewer):
    viewer.page.close()
    yield


@contextlib.contextmanager
def frozen(run, viewer):
    """The connection stays open, and nothing comes through it."""
    debugger = viewer.page.context.new_cdp_session(viewer.page)
    debugger.send("Debugger.enable")
    debugger.send("Debugger.pause")
    yield
    debugger.detach()


def server_stalled(run, viewer):
    return stalled(run)


@pytest.mark.parametrize("loss", [closed, frozen, server_stalled])
def test_a_boat_stops_when_its_page_is_lost(run, viewer, thrust, loss):
    viewer.page.keyboard.down("w")
    thrust.latest(lambda message: message.data > 10)
    with loss(run, viewer):
        lost_at = time.monotonic()
        thrust.latest(lambda message: message.data == 0)
        print(f"stopped after {time.monotonic() - lost_at:.2f} s")
        if loss is server_stalled:
            expect(viewer.banner).to_contain_text("does not answer")
            count = thrust.count
    if loss is server_stalled:
        # The commands that had piled up are not carried out, and the key must be pressed anew.
        expect(viewer.banner).to_be_hidden()
        run.wait_sim(0.5)
        assert thrust.count == count


def test_a_single_command_from_elsewhere_lasts_after_a_page_has_driven(run, viewer, thrust):
    viewer.page.keyboard.down("w")
    thrust.latest(lambda message: message.data > 10)
    viewer.page.keyboard.up("w")
    thrust.latest(lambda message: message.data == 0)
    run.ros.publish("/gull/cmd_vel", Twist(linear=Vector3(x=1.5), angular=Vector3(z=0.1)))
    with run.ros.listen("/gull/odom", Odometry) as odometry:
        run.wait_sim(3)
        assert speed_of(odometry.next()) == pytest.approx(1.5, rel=0.03)
        expect(viewer.card.get_by_role("heading")).to_have_text("gull")
        run.pause()
        expect(viewer.card).to_contain_text("paused")
        last = odometry.latest()
        turn = 2 * np.degrees(np.arcsin(last.pose.pose.orientation.z))
        wait_until(lambda: fact(viewer, "Heading") == pytest.approx(turn, abs=1), "the heading")
        assert fact(viewer, "Speed") == pytest.approx(speed_of(last), abs=0.03)
    assert turn > 10
    viewer.page.close()
    run.pause(False)
    run.wait_sim(1)
    assert thrust.latest().data > 5


def test_it_opens_ready_to_drive_and_offers_only_the_axes_that_the_boat_has(viewer):
    expect(viewer.button("Tools")).to_contain_text("Drive")
    expect(viewer.page.locator(".hint")).to_contain_text("W A S D", use_inner_text=True)
    expect(viewer.button("forward")).to_be_visible()
    expect(viewer.button("dive")).to_be_hidden()
    expect(viewer.button("First person")).to_be_enabled()


def test_the_chosen_submersible_gets_the_keys_and_the_camera_and_dives(run, viewer):
    def is_under_water():
        red, green, blue = viewer.picture()[:20].mean(axis=(0, 1))
        return 2 * red < min(green, blue)

    viewer.button("First person").click()
    wait_until(lambda: not is_under_water(), "the sky")
    viewer.button("Observer").click()
    robots = viewer.page.get_by_role("combobox", name="Robot")
    robots.focus()
    viewer.page.keyboard.press("r")  # A list takes a letter as a choice.
    expect(viewer.card.get_by_role("heading")).to_have_text("rov")
    wait_until(lambda: len(where(viewer.picture(), (0, 1, 0))) > 100, "the mark beside it")
    assert fact(viewer, "Depth") == pytest.approx(2, abs=0.1)
    robots.focus()
    with run.ros.listen("/rov/odom", Odometry) as odometry:
        for key, axis, sign in (("ArrowUp", "x", 1), ("q", "y", 1), ("f", "z", -1), ("r", "z", 1)):
            viewer.page.keyboard.down(key)
            odometry.latest(lambda m, a=axis, s=sign: s * getattr(m.twist.twist.linear, a) > 0.25)
            viewer.page.keyboard.up(key)
    expect(robots).to_have_value("rov")
    viewer.button("First person").click()
    run.wait_sim(1)
    assert is_under_water()
