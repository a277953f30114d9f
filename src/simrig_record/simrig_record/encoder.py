"""Pictures into a video file, through ffmpeg."""

import contextlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import cv2

from simrig_core.errors import SimrigError
from simrig_core.files import hidden_sibling
from simrig_record.film import Picture

FORMATS = {
    # What every player takes: 4:2:0, which needs even sides, and the index at the start.
    ".mp4": (
        *("-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2", "-c:v", "libx264", "-crf", "20"),
        *("-pix_fmt", "yuv420p", "-movflags", "+faststart", "-f", "mp4"),
    ),
    ".gif": (
        *("-vf", "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none:diff_mode=rectangle"),
        *("-f", "gif"),
    ),
}


def encode(pictures: Iterator[Picture], fps: float, size: tuple[int, int] | None, to: Path) -> None:
    """Write a new file, whole or not at all. By default its size is the first picture's."""
    if not (ffmpeg := shutil.which("ffmpeg")):
        raise SimrigError("a video needs ffmpeg, which is not on PATH")
    first, draft = next(pictures), hidden_sibling(to)
    width, height = size or first.shape[1::-1]
    command = (
        *(ffmpeg, "-v", "error", "-f", "rawvideo", "-pix_fmt", "bgr24"),
        *("-s", f"{width}x{height}", "-r", str(fps), "-i", "-"),
        *(*FORMATS[to.suffix.lower()], f"file:{draft}"),
    )
    try:
        with tempfile.TemporaryFile() as log:
            with (
                contextlib.suppress(BrokenPipeError),
                subprocess.Popen(command, stdin=subprocess.PIPE, stderr=log) as process,
            ):
                assert process.stdin
                for picture in chain([first], pictures):
                    fitted = cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA)
                    process.stdin.write(fitted.tobytes())
            if process.wait():
                log.seek(0)
                raise SimrigError(f"ffmpeg failed: {log.read().decode(errors='replace').strip()}")
        if os.path.lexists(to):
            kept = draft.rename(to.with_name(f"{to.stem}{draft.suffix}{to.suffix}"))
            raise SimrigError(f"{to} has been made meanwhile, so the video is {kept.name}")
        draft.rename(to)
    finally:
        draft.unlink(missing_ok=True)
