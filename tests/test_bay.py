"""The bay: its survey, its buoys, and its waves in the viewer."""

import runpy
import subprocess
import sys

import numpy as np
import pytest
import trimesh
from PIL import Image
from playwright.sync_api import expect
from scipy.interpolate import RegularGridInterpolator

from simrig_bringup.installed import checkout, shipped
from simrig_core.transforms import Transform
from simrig_core.waiting import wait_until
from simrig_tests.sailing import NO_PING, boat_config
from simrig_tests.tiers import starting_gazebo
from simrig_tests.viewer import HEIGHT, WIDTH, Viewer, chromium

MESHES = shipped("models", "bay", "meshes")
WRECK = Transform.from_xyz_rpy((28, -14, -4.9), np.radians((12, 0, 25)))

# What the page hands to WebGL is what it draws. The water's points are its one array that changes.
SPY = """() => {
const update = WebGL2RenderingContext.prototype.bufferSubData;
WebGL2RenderingContext.prototype.bufferSubData = function (target, offset, data, ...rest) {
  if (data.length > 50000 && data[2] !== 1) window.water = data;
  return update.call(this, target, offset, data, ...rest);
};
}"""


def true_bottom(points):
    """Return the z of the highest triangle of the seabed or the wreck under each x and y."""
    seabed, wreck = (trimesh.load(MESHES / name).triangles for name in ("seabed.obj", "wreck.stl"))
    wreck = np.apply_along_axis(WRECK.apply, 2, wreck)
    corners = np.concatenate((seabed, wreck))
    bases = np.insert(corners[..., :2], 2, 1, axis=2)
    is_flat = np.abs(np.linalg.det(bases)) > 1e-9
    to_shares, heights = np.linalg.inv(bases[is_flat]), corners[is_flat, :, 2]
    shares = ((x, y, 1) @ to_shares for x, y in points)
    return np.array([(s * heights).sum(axis=1)[s.min(axis=1) >= -1e-9].max() for s in shares])


def test_the_meshes_are_what_their_script_makes(tmp_path):
    subprocess.run([sys.executable, checkout() / "models/bay/make_meshes.py", tmp_path], check=True)
    for name in ("seabed.obj", "wreck.stl"):
        made, kept = (trimesh.load(folder / name) for folder in (tmp_path, MESHES))
        assert (made.area, *made.centroid) == pytest.approx((kept.area, *kept.centroid), abs=0.01)


def test_the_example_maps_the_wreck_the_channel_and_the_bank(tmp_path):
    starting_gazebo()
    example = runpy.run_path(str(checkout() / "examples/survey.py"))
    echoes = example["survey"]([28, 31])
    errors = echoes[:, 2] - true_bottom(echoes[:, :2])
    print(f"{np.sqrt(np.mean(errors**2)):.3f} m RMS in {len(errors)} echoes")
    assert np.sqrt(np.mean(errors**2)) < 0.1
    assert echoes[:, 2].min() < -6
    assert echoes[:, 2].max() > -1.5
    example["plot"](echoes, tmp_path / "map.png")
    assert len(Image.open(tmp_path / "map.png").getcolors(10**6)) > 14


@pytest.fixture(scope="module")
def sim(start_shared_sim, tmp_path_factory):
    config = boat_config(tmp_path_factory.mktemp("bay") / "boat.yaml", parts=NO_PING)
    return start_shared_sim("boat", config=config, world="bay", waves=(0.5, 3.5, 2), current=0.3)


@pytest.fixture(scope="module")
def viewer(sim):
    port = int(sim.viewer_url.strip("/").rpartition(":")[2])
    with chromium() as start, Viewer(start(), port) as viewer:
        yield viewer


def test_the_buoys_ride_the_waves_on_their_moorings(sim):
    sim.step(seconds=4)
    heights = []
    for _ in range(20):
        sim.step(seconds=0.3)
        x, y, z = sim.pose("red_10").position
        heights.append((z, sim.sea_level(x, y)))
        assert (x, y) == pytest.approx((10.4, 7), abs=0.8)
    z, level = np.array(heights).T
    assert np.ptp(level) > 0.2
    assert z == pytest.approx(level, abs=0.08)


def test_a_buoy_can_be_deleted_and_floats_again_after_a_reset(sim):
    sim.delete("red_10")
    sim.robot().drive(1)
    sim.step(seconds=0.1)
    assert abs(sim.robot().joints["motor_port_joint"].velocity) > 10
    sim.reset()
    sim.step(seconds=3)
    x, y, z = sim.pose("red_10").position
    assert z == pytest.approx(sim.sea_level(x, y), abs=0.08)


def test_a_boat_that_runs_onto_the_shore_stops_there(sim):
    sim.set_pose("blueboat", (-16, 8, 0), (0, 0, 1, 0))
    sim.set_weather(waves=0)
    sim.robot().command({"motor_port": 1, "motor_stbd": 1})
    sim.step(seconds=8)
    position, speed = sim.robot().pose.position, np.linalg.norm(sim.robot().velocity.linear)
    sim.reset()
    assert speed < 0.05
    assert true_bottom([position[:2]])[0] == pytest.approx(-0.1, abs=0.3)


def test_the_viewer_draws_the_surface_within_a_centimetre(sim, viewer):
    viewer.page.evaluate(SPY)
    sim.step(seconds=0.31)
    places = sim.robot().pose.position[:2] + np.random.default_rng(1).uniform(-8, 8, (3000, 2))
    levels = sim.sea_level(*places.T)

    def is_drawn():
        if not (numbers := viewer.page.evaluate("window.water && Array.from(window.water)")):
            return False
        side = round((len(numbers) / 3) ** 0.5)
        grid = np.reshape(numbers, (side, side, 3))[2:-2, 2:-2][20:-20, 20:-20]
        drawn = RegularGridInterpolator((grid[:, 0, 1], grid[0, :, 0]), grid[..., 2])
        return np.abs(drawn(places[:, ::-1]) - levels).max() < 0.01

    assert np.ptp(levels) > 0.4
    wait_until(is_drawn, "the waves of this step")


def test_the_viewer_changes_the_weather_and_sends_the_boat_off(sim, viewer):
    page = viewer.page
    sim.run()
    page.get_by_text("Weather").click()
    expect(height := page.get_by_label("Waves, m")).to_have_value("0.5")
    height.fill("9")
    height.press("Enter")
    expect(page.get_by_text("steeper waves break")).to_be_visible()
    expect(height).to_have_value("0.5")
    height.fill("0")
    page.get_by_label("Wind, m/s").fill("4")
    page.get_by_label("Wind, ° towards").fill("90")
    # The answer to the speed comes while the heading is still being typed.
    wait_until(lambda: np.linalg.norm(sim.weather.wind) == pytest.approx(4), "the wind's speed")
    page.keyboard.press("Enter")
    wait_until(lambda: sim.weather.wind == pytest.approx((0, 4, 0)), "the wind")
    assert sim.weather.waves.height == 0

    viewer.use("Go to")
    page.mouse.click(WIDTH / 2, HEIGHT / 2)
    wait_until(lambda: sim.robot().progress.state in ("driving", "arrived"), "the goal")
    viewer.button("Stop").click()
    expect(viewer.card).to_contain_text("cancelled", ignore_case=True)
