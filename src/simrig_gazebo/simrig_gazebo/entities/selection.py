"""Choosing among names: those that match a filter, and one for a new model."""

import itertools
import re
import subprocess
from collections.abc import Container

from simrig_core.errors import SimrigError
from simrig_gazebo.entities.refusal import RefusalError
from simrig_systems.entities import OWN_PREFIX

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,99}")
_LONGEST_FILTER = 1000
_FILTER_SECONDS = 2.0


def matching(names: list[str], pattern: str) -> list[str]:
    """Return the names in which a POSIX extended regular expression finds a match."""
    if len(pattern) > _LONGEST_FILTER:
        raise SimrigError(f"a filter may have {_LONGEST_FILTER} characters, not {len(pattern)}")
    # grep speaks that dialect, and unlike `re` it can be stopped when a pattern takes for ever.
    try:
        result = subprocess.run(
            ["grep", "--extended-regexp", "--null-data", f"--regexp={pattern}"],
            input="".join(f"{name}\0" for name in names),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_FILTER_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise SimrigError(f"the filter took more than {_FILTER_SECONDS:g} s") from None
    if result.returncode not in (0, 1):
        raise SimrigError(f"bad filter {pattern!r}: {result.stderr.removeprefix('grep: ').strip()}")
    return result.stdout.split("\0")[:-1]


def new_name(wanted: str, taken: Container[str], may_rename: bool) -> str:
    """Return the name that a model is spawned under, or refuse it."""
    name = wanted or ("model" if may_rename else "")
    if not _NAME.fullmatch(name):
        problem = "a name is a letter or digit, then up to 99 of those, '_', '.' or '-'"
        raise RefusalError("NAME_INVALID", f"{problem}; not {name!r:.120}")
    if name == "world" or name.startswith(OWN_PREFIX):
        problem = f"'world' and names that start with {OWN_PREFIX!r} are reserved"
        raise RefusalError("NAME_INVALID", problem)
    if name in taken and not may_rename:
        problem = f"the name {name!r} is taken; choose another, or set allow_renaming"
        raise RefusalError("NAME_NOT_UNIQUE", problem)
    stem = "model" if f"{name}_" == OWN_PREFIX else name
    choices = itertools.chain([name], (f"{stem}_{count}" for count in itertools.count(2)))
    return next(choice for choice in choices if choice not in taken)
