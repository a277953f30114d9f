"""The arguments that set recording up, in every scenario."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from simrig_core.arguments import argument, optional, user_path, words
from simrig_core.yaml_reader import Value


def new_file(value: Value, *suffixes: str) -> Path:
    """Read the name of a file that is yet to be made."""
    path = user_path(value)
    if path.suffix.lower() not in suffixes:
        raise value.error(f"{value.name} must end in {' or '.join(suffixes)}, not {path.name!r}")
    if os.path.lexists(path):
        raise value.error(f"{path} exists, and is never overwritten; give another name")
    if not os.path.isdir(path.parent):
        raise value.error(f"cannot make {path.name}: there is no folder {path.parent}")
    if not os.access(path.parent, os.W_OK | os.X_OK):
        raise value.error(f"cannot make {path.name}: {path.parent} may not be written to")
    return path


def _patterns(value: Value) -> list[str]:
    patterns = []
    for word in words(value):
        if not (match := re.fullmatch(r"(-?)([\w/*?]+)", word, re.ASCII)):
            raise value.error(f"{value.name} takes ROS names with * and ?, not {word!r}")
        sign, name = match.groups()
        patterns.append(sign + (name if name.startswith(("/", "*")) else f"/{name}"))
    if not patterns:
        raise value.error(f"{value.name} names nothing; * is all topics")
    return patterns


@dataclass(frozen=True)
class RecordOptions:
    """What is recorded, and where to."""

    record: Path | None = optional(
        lambda value: new_file(value, ".mcap"), "a new MCAP file, to record the whole run in"
    )
    record_topics: list[str] = argument(
        "*", _patterns, "what to record, as /tf,/gull/*; a leading - leaves topics out"
    )
    record_folder: Path = argument("recordings", user_path, "where the viewer's button records")
