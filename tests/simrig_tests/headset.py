"""A headset for the viewer: Meta's WebXR runtime `iwer`, in the real browser.

Places are in the user's room, in which x is to the right, y is up, and -z is ahead.
"""

import math

import numpy as np
from playwright.sync_api import expect

from simrig_core.transforms import Transform, about_axis, multiply
from simrig_tests.viewer import Viewer

_IWER = "../src/simrig_web/viewer/node_modules/iwer/build/iwer.min.js"
_INSTALL = """;
window.headset = new IWER.XRDevice(IWER.metaQuest3, {stereoEnabled: true});
headset.installRuntime({forceInstall: true});
// Drawn in software, frames would follow each other with no time left for the page's messages.
const atOnce = requestAnimationFrame;
window.requestAnimationFrame = (draw) =>
  headset.activeSession ? setTimeout(() => setTimeout(() => atOnce(draw), 100)) : atOnce(draw);
"""
_NEXT_FRAME = (
    "new Promise((then) => headset.activeSession?.requestAnimationFrame(() => then()) ?? then())"
)

EYES = np.array([0, 1.6, 0])
AT_REST = {"left": (-0.25, 1.3, -0.3), "right": (0.25, 1.3, -0.3)}
_DESK = Transform(tuple(np.add(EYES, (0, -0.55, -0.55))), about_axis((1, 0, 0), -math.pi / 4))
_MENU = Transform(tuple(np.add(EYES, (0, 0, -0.9))))


def turned(yaw=0.0, pitch=0.0):
    """Return the rotation of something that points this many radians to the left, and up."""
    return multiply(about_axis((0, 1, 0), yaw), about_axis((1, 0, 0), pitch))


class Headset(Viewer):
    """A tab whose browser has a headset. Its menus are worked with the right hand's ray."""

    def __init__(self, browser, port, tests_folder, size=(640, 320), **options):
        script = (tests_folder / _IWER).read_text() + _INSTALL
        super().__init__(browser, port, size=size, script=script, **options)

    def enter(self, view):
        self.page.evaluate("headset.primaryInputMode = 'controller'")
        self.look()
        for side, place in AT_REST.items():
            self.put(side, place, turned(pitch=1))
            self.stick(side, 0, 0)
            for name in ("trigger", "squeeze"):
                self.press(side, name, 0)
        self.button(view).click()
        self.button("Enter VR").click()
        expect(self.button("Exit VR")).to_be_attached()
        self.next_frame()

    def leave(self):
        self.page.evaluate("headset.activeSession?.end()")
        expect(self.button("Enter VR")).to_be_visible()

    def next_frame(self):
        """Return once the page has seen what was done to the headset."""
        self.page.evaluate(_NEXT_FRAME)

    def do(self, script, *values):
        self.page.evaluate(f"(values) => {{ {script} }}", [np.asarray(v).tolist() for v in values])
        self.next_frame()

    def look(self, yaw=0.0, pitch=0.0):
        self.do("headset.quaternion.set(...values[0])", turned(yaw, pitch))

    def put(self, side, place, rotation=(0, 0, 0, 1)):
        script = """for (const each of [headset.controllers[values[0]], headset.hands[values[0]]]) {
          each.position.set(...values[1]);
          each.quaternion.set(...values[2]);
        }"""
        self.do(script, side, place, rotation)

    def point(self, side, target, start=None):
        start = AT_REST[side] if start is None else start
        x, y, z = np.subtract(target, start)
        self.put(side, start, turned(math.atan2(-x, -z), math.atan2(y, math.hypot(x, z))))

    def press(self, side, name, value=1):
        self.do(
            "headset.controllers[values[0]].updateButtonValue(values[1], values[2])",
            side,
            name,
            value,
        )

    def tap(self, side, name):
        self.press(side, name)
        self.press(side, name, 0)

    def stick(self, side, right, forward):
        script = "headset.controllers[values[0]].updateAxes('thumbstick', ...values[1])"
        self.do(script, side, (right, -forward))

    def point_at_desk(self, index):
        """Point at one of the desk's keys, which are in rows of five."""
        self.point("right", _DESK.apply(((index % 5 - 2) * 0.126, -(index // 5) * 0.056, 0)))

    def press_desk(self, index):
        self.point_at_desk(index)
        self.tap("right", "trigger")

    def choose_tool(self, name):
        tools = self.offered_tools()
        angle = 2 * math.pi * tools.index(name) / len(tools)
        self._choose((0.17 * math.sin(angle), 0.17 * math.cos(angle), 0))

    def choose_view(self, index):
        self._choose(((index - 1.5) * 0.158, 0.32, 0))

    def _choose(self, on_menu):
        self.tap("right", "a-button")
        self.point("right", _MENU.apply(on_menu))
        self.tap("right", "trigger")
