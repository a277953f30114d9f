"""Pictures of a recording at any moment: drawn by the viewer's code, or a camera's own."""

import base64
import contextlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

import cv2
import numpy as np
import orjson
from ament_index_python import get_package_share_directory
from numpy.typing import NDArray
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import CompressedImage, Image

from simrig_core.errors import InputError, SimrigError
from simrig_core.optional import require
from simrig_record import names
from simrig_record.browser import ensure_browser, find_browser, system_variables
from simrig_record.reading.blocks import Entry
from simrig_record.reading.show import Show
from simrig_ros.interfaces import find_type
from simrig_web.encoding import cdr_to_values
from simrig_web.scene_files import scene_file

Picture = NDArray[np.uint8]
"""Rows of blue, green and red."""

_ORIGIN = "http://film.localhost/"
"""No request leaves the browser: each is answered from a file."""

_TO_BGR = {
    **{"rgb8": cv2.COLOR_RGB2BGR, "rgba8": cv2.COLOR_RGBA2BGR, "bgra8": cv2.COLOR_BGRA2BGR},
    **{"mono8": cv2.COLOR_GRAY2BGR, "8UC1": cv2.COLOR_GRAY2BGR, "bgr8": None, "8UC3": None},
}


def _moments(show: Show, topics: list[str], times: Iterable[int]) -> Iterator[list[Entry]]:
    """Yield, for each time, the messages that are new."""
    coming: Iterator[Entry] | None = None
    for time in times:
        if coming is None:
            yield show.at(time, topics)
            coming = show.after(time, topics)
            entry = next(coming, None)
            continue
        due = []
        while entry and entry.time <= time:
            due.append(entry)
            entry = next(coming, None)
        yield show.condensed(due)


def camera_pictures(show: Show, topic: str, times: Iterable[int]) -> Iterator[Picture]:
    """Yield the newest picture that a camera had taken by each time; before its first, that one."""
    picture = None
    for entries in _moments(show, [topic], times):
        if picture is None and not entries:
            entries = [next(show.bag.forwards([topic]))]
        if entries:
            picture = _decoded(entries[-1], show.topics[topic].type)
        assert picture is not None
        yield picture


def _decoded(entry: Entry, type: str) -> Picture:
    picture: Any
    if type == names.COMPRESSED_IMAGE:
        message = deserialize_message(entry.data, CompressedImage)
        picture, form = cv2.imdecode(np.asarray(message.data), cv2.IMREAD_COLOR), message.format
    else:
        image = deserialize_message(entry.data, Image)
        picture, form = None, image.encoding
        if form in _TO_BGR and len(image.data) == image.height * image.step:
            channels = 1 if form in ("mono8", "8UC1") else 4 if "a" in form else 3
            rows = np.asarray(image.data).reshape(image.height, -1)[:, : image.width * channels]
            picture = rows.reshape(image.height, image.width, channels)
            picture = picture if (code := _TO_BGR[form]) is None else cv2.cvtColor(picture, code)
    if picture is None:
        raise InputError(f"{entry.topic} has a picture in {form!r}, which a video cannot show")
    return np.asarray(picture, np.uint8)


def drawn_pictures(
    show: Show, shot: Mapping[str, Any], times: Iterable[int], remark: Callable[[str], object]
) -> Iterator[Picture]:
    """Yield the scene at each time. `shot` has the keys of the page's `Shot`."""
    meshes: set[str] = set()

    def as_json(entry: Entry) -> dict[str, Any]:
        kind = find_type(show.topics[entry.topic].type, "msg")
        values = cdr_to_values(entry.data, kind, is_cbor=False)
        if entry.topic == "/scene":
            meshes.update(marker["mesh_resource"] for marker in values["markers"])
        return {"topic": entry.topic, "message": values}

    with _film_page(meshes) as page:
        heard = page.evaluate("([offer, shot]) => film.open(offer, shot)", [show.offer, shot])
        infos = [camera["info_topic"] for camera in show.offer["cameras"]]
        topics = [topic for topic in {*heard, *infos} if topic in show.topics]
        for entries in _moments(show, topics, times):
            news = orjson.dumps([as_json(each) for each in entries if each.topic in topics])
            address, problems = page.evaluate(
                "(news) => film.take(JSON.parse(news))", news.decode()
            )
            for problem in problems:
                remark(problem)
            jpeg = np.frombuffer(base64.b64decode(address.partition(",")[2]), np.uint8)
            yield np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), np.uint8)


@contextlib.contextmanager
def _film_page(meshes: set[str]) -> Iterator[Any]:
    viewer = Path(get_package_share_directory("simrig_web"), "viewer")
    if not (viewer / "film.html").is_file():
        raise SimrigError("the viewer is not built, and draws the scene; it needs npm")
    require("video")
    try:
        from playwright.sync_api import Error, sync_playwright
    except ImportError:
        raise SimrigError("drawing the scene needs the Python package playwright") from None
    ensure_browser()
    if not (program := find_browser()):
        raise SimrigError("drawing the scene needs Chromium; install it, or set SIMRIG_BROWSER")

    def answer(route: Any) -> None:
        address = urlsplit(route.request.url)
        file: Path | None = viewer / Path(address.path).name
        if address.path == "/scene-file":
            file = scene_file("".join(parse_qs(address.query).get("uri", [])), meshes)
        is_ours = route.request.url.startswith(_ORIGIN) and file and file.is_file()
        route.fulfill(path=file) if is_ours else route.fulfill(status=404)

    try:
        with sync_playwright() as playwright:
            options = ["--enable-unsafe-swiftshader", "--disable-quic"]
            browser = playwright.chromium.launch(
                executable_path=program, env={**system_variables()}, args=options
            )
            page = browser.new_page()
            page.route("**/*", answer)
            page.goto(f"{_ORIGIN}film.html")
            yield page
    except Error as error:
        raise SimrigError(f"the browser could not draw the scene: {error.message}") from None
