"""The viewer in headless Chromium, used as a person uses it."""

import contextlib
import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from simrig_core.transforms import Transform
from simrig_core.waiting import wait_until
from simrig_record.browser import find_browser, system_variables

TIMEOUT_MS = 60_000
WIDTH, HEIGHT = 960, 540

expect.set_options(timeout=TIMEOUT_MS)


@contextlib.contextmanager
def chromium():
    """Yield a function that starts a browser, with any further command-line options."""
    program = find_browser()
    if program is None:
        pytest.skip("there is no Chromium; `./simrig test` fetches one, or set SIMRIG_BROWSER")
    with sync_playwright() as playwright, contextlib.ExitStack() as browsers:

        def start(*options):
            browser = playwright.chromium.launch(
                executable_path=program,
                env=system_variables(),
                args=["--enable-unsafe-swiftshader", "--disable-quic", "--disable-gpu", *options],
            )
            return browsers.enter_context(contextlib.closing(browser))

        yield start


class Viewer:
    """One tab. Leaving a `with` block closes it, and fails if its script has thrown."""

    def __init__(self, browser, port, query="", size=(WIDTH, HEIGHT), *, script="", **options):
        """`script` runs before the page's own, and `options` are those of a Playwright page."""
        viewport = dict(zip(("width", "height"), size, strict=True))
        self.page = browser.new_page(viewport=viewport, **options)
        self.page.add_init_script(script)
        self.page.set_default_timeout(TIMEOUT_MS)
        self.errors, self.requests = [], []
        self.page.on("pageerror", lambda error: self.errors.append(error.stack or error.message))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.goto(f"http://127.0.0.1:{port}/{query}")
        self.banner = self.page.get_by_role("alert")
        self.card = self.page.get_by_role("region", name="Tool")

    def __enter__(self):
        self.wait_until_drawn()
        return self

    def __exit__(self, *_):
        self.page.close()
        assert not self.errors

    def wait_until_drawn(self):
        expect(self.page.locator(".stage")).to_have_attribute("aria-busy", "false")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def wheel_item(self, name):
        return self.page.locator(f".wheel-item[aria-label='{name}']")

    def offered_tools(self):
        return self.page.locator(".wheel-item").all_text_contents()

    def use(self, tool):
        self.button("Tools").click()
        self.page.keyboard.press(str(self.offered_tools().index(tool) + 1))
        expect(self.button("Tools")).to_contain_text(tool)

    def choose_robot(self, name):
        self.page.locator("select[aria-label=Robot]").select_option(name, force=True)

    def wait_for_joint(self, name, text):
        """Wait until the page itself has a joint of the chosen robot there."""
        row = self.page.locator(f".joints:not([hidden]) .joint:has([aria-label='{name}'])")
        expect(row.locator("output")).to_have_text(text)

    def download(self, folder):
        """Return the file of the timeline's dance."""
        with self.page.expect_download() as download:
            self.button("Download").click()
        download.value.save_as(file := folder / download.value.suggested_filename)
        return file

    def touch(self, *points):
        """Draw a finger through these points."""
        screen = self.page.context.new_cdp_session(self.page)
        for number, (x, y) in enumerate(points):
            event = {
                "type": "touchMove" if number else "touchStart",
                "touchPoints": [{"x": x, "y": y}],
            }
            screen.send("Input.dispatchTouchEvent", event)
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def drag(self, *points, steps=4):
        mouse = self.page.mouse
        mouse.move(*points[0])
        mouse.down()
        for point in points[1:]:
            mouse.move(*point, steps=steps)
        mouse.up()

    def reach_for(self, point):
        """Point there until the tool has something to grip: the picture lags behind Gazebo."""

        def can_press():
            self.page.mouse.move(*point)
            return self.page.locator(".stage.can-press").count()

        wait_until(can_press, "a link under the pointer")

    def picture(self):
        """Return what the view shows, without the controls, as rows of red, green and blue."""
        bare = "body > :not(main), .feed-caption { visibility: hidden }"
        png = self.page.screenshot(style=bare + " .feed { width: 100% !important }")
        return np.asarray(Image.open(io.BytesIO(png)).convert("RGB")).astype(int)


@contextlib.contextmanager
def stalled(run):
    """Stop a run's server for a while, with its connections left open."""
    server = run.process("simrig_web/server")
    server.suspend()
    try:
        yield
    finally:
        server.resume()


def link_pose(message, link):
    """Return a link's pose in the world, from a robot's message of them all."""
    at = message.name.index(link)
    position = (message.x[at], message.y[at], message.z[at])
    return Transform(position, (message.qx[at], message.qy[at], message.qz[at], message.qw[at]))


def where(picture, colour):
    """Return the x and y of each pixel that has a pure colour, such as (1, 1, 0), in any light."""
    lit = np.array(colour, bool)
    is_colour = picture[..., lit].min(axis=2) > picture[..., ~lit].max(axis=2) * 2 + 40
    return np.argwhere(is_colour)[:, ::-1]
