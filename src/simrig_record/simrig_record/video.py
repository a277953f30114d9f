"""`simrig video`: a recording as an MP4 or a GIF."""

import contextlib
import math
import re
import sys
import tempfile
from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from simrig_core.arguments import (
    COMMAND_LINE,
    argument,
    describe_arguments,
    not_negative,
    optional,
    positive,
    read_command_line,
    split_command_line,
)
from simrig_core.errors import InputError, unknown_choice
from simrig_core.yaml_reader import Value
from simrig_record.encoder import FORMATS, encode
from simrig_record.film import Picture, camera_pictures, drawn_pictures
from simrig_record.names import SECOND
from simrig_record.options import new_file
from simrig_record.reading.show import Show
from simrig_record.reading.staging import ModelOptions, stage

_SPECTATOR = "spectator"
_DRAWN_SIZE = (960, 540)
_LARGEST_SIDE = 4096


def _size(value: Value) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,5})[x,](\d{1,5})", value.text())
    if not match or not all(16 <= int(side) <= _LARGEST_SIDE for side in match.groups()):
        problem = f"size must be WIDTHxHEIGHT, each 16 to {_LARGEST_SIDE}, not {value.text()!r}"
        raise value.error(problem)
    return int(match[1]), int(match[2])


def _point(value: Value) -> tuple[float, ...]:
    return tuple(value.numbers(3))


@dataclass(frozen=True)
class VideoOptions:
    """What is filmed, and how."""

    camera: str = argument(_SPECTATOR, Value.text, "spectator, or a robot's or a camera's name")
    follow: str | None = optional(Value.text, "the spectator's robot (default: the first)")
    eye: tuple[float, ...] | None = optional(_point, "X,Y,Z: where the spectator stands")
    look_at: tuple[float, ...] | None = optional(_point, "X,Y,Z (default: that robot)")
    start: float = argument("0", not_negative, "seconds into the recording")
    end: float | None = optional(positive, "seconds into the recording (default: its end)")
    speed: float = argument("1", positive, "seconds of the recording in one of the video")
    fps: float = argument("25", lambda value: value.number(at_least=1), "frames a second")
    size: tuple[int, int] | None = optional(_size, "WIDTHxHEIGHT (default: 960x540, or a camera's)")


_USAGE = "usage: simrig video FILE OUT.mp4 or OUT.gif [name:=value ...]"


def main(argv: list[str]) -> int:
    """Render a video, with its progress on stderr."""
    if {"-h", "--help"} & set(argv):
        print("\n".join([_USAGE, "", *describe_arguments(VideoOptions, ModelOptions)]))
        return 0
    targets, given = split_command_line(argv, most_targets=2)
    if len(targets) < 2:
        raise InputError(f"name a recording and the video to make; {_USAGE}")
    out = new_file(Value(targets[1], COMMAND_LINE, "the video"), *FORMATS)
    options, model = read_command_line(given, VideoOptions, ModelOptions)
    with tempfile.TemporaryDirectory() as folder:
        show = stage(Path(targets[0]).expanduser().absolute(), model, Path(folder))
        for remark in show.bag.remarks:
            _note(remark)
        times = _times(show, options)
        with contextlib.closing(_pictures(show, options, times)) as pictures:
            # A log gets a line now and then, and a terminal a bar.
            pace = 0.1 if sys.stderr.isatty() else 5.0
            with tqdm(pictures, out.name, len(times), unit="frame", mininterval=pace) as bar:
                encode(iter(bar), options.fps, options.size, out)
    print(f"{out}: {len(times) / options.fps:.1f} s, {len(times)} frames")
    return 0


def _note(remark: str) -> None:
    tqdm.write(f"note: {remark}", sys.stderr)


def _times(show: Show, options: VideoOptions) -> range:
    length = (show.bag.end - show.bag.start) / SECOND
    if options.start > length:
        raise InputError(f"start is {options.start:g} s, and the recording has only {length:g}")
    if (end := min(options.end or math.inf, length)) < options.start:
        raise InputError(f"end is {end:g} s, which is before the start, {options.start:g}")
    first, last = (show.bag.start + round(seconds * SECOND) for seconds in (options.start, end))
    return range(first, last + 1, max(1, round(options.speed / options.fps * SECOND)))


def _pictures(show: Show, options: VideoOptions, times: range) -> Generator[Picture, None, None]:
    robots = [robot["name"] for robot in show.offer["robots"]]
    feeds: dict[str, str] = {}
    for camera in reversed(show.offer["cameras"]):
        for topic in {camera["compressed_topic"], camera["image_topic"]} & show.topics.keys():
            feeds |= dict.fromkeys(filter(None, (topic, camera["name"], camera["robot"])), topic)
    choices = dict.fromkeys([_SPECTATOR, *robots, *feeds])
    if options.camera not in choices:
        raise unknown_choice("camera", options.camera, choices)
    if options.camera != _SPECTATOR and (options.follow or options.eye or options.look_at):
        raise InputError("follow, eye and look_at are for camera:=spectator")
    if options.follow and options.follow not in robots:
        raise unknown_choice("robot", options.follow, robots)
    if options.look_at and not options.eye:
        raise InputError("look_at needs eye:=X,Y,Z, the place from which to look")
    if options.camera != _SPECTATOR and options.camera in feeds:
        yield from camera_pictures(show, feeds[options.camera], times)
        return
    shot = {
        "robot": options.follow if options.camera == _SPECTATOR else options.camera,
        "isFirstPerson": options.camera != _SPECTATOR,
        "eye": options.eye,
        "lookAt": options.look_at,
        "size": options.size or _DRAWN_SIZE,
    }
    yield from drawn_pictures(show, shot, times, _note)
