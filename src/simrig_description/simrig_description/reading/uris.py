"""Finding the files behind `package://`, `model://`, `$(find ...)` and relative paths.

Nothing needs to be built or installed: packages and models are also found beside the file that
names them.
"""

import os
import re
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

from simrig_core.errors import InputError
from simrig_core.xml_reader import read_xml

SEARCH_PATH_VARIABLES = (
    "GZ_SIM_RESOURCE_PATH",
    "GAZEBO_MODEL_PATH",
    "GAZEBO_RESOURCE_PATH",
    "ROS_PACKAGE_PATH",
)
_LEVELS_UP = 5
_LEVELS_DOWN = 5
_MOST_FOLDERS_SEARCHED = 5000
_MANIFESTS = ("package.xml", "model.config")
_IN_FOLDER = re.compile(
    r"(?:(?:package|model):/+(?P<name>[^/]+)|(?:file://)?\$\(find\s+(?P<found>[^\s)]+)\s*\))"
    r"/*(?P<rest>.*)",
    re.DOTALL,
)


def is_remote(uri: str) -> bool:
    """Whether Gazebo has to download it."""
    return uri.startswith(("http://", "https://"))


class Resolver:
    """Turns URIs into paths. It remembers the folders that it has searched."""

    def __init__(self, search_paths: Sequence[Path] = ()) -> None:
        """`search_paths` hold model folders, and count only where the user has none of the name."""
        self._search_paths = [Path(path) for path in search_paths]
        self._indexes: dict[Path, dict[str, list[Path]]] = {}
        self._referrers: dict[Path, None] = {}

    def find(self, uri: str, referrer: Path) -> Path | None:
        """Return the absolute path that a URI in the file `referrer` stands for, if it exists."""
        uri = uri.strip().replace("\\", "/")
        for spelling in dict.fromkeys((uri, unquote(uri))):
            for candidate in self._candidates(spelling, referrer):
                if os.path.exists(candidate):
                    return Path(os.path.abspath(candidate))
        return None

    def _candidates(self, uri: str, referrer: Path) -> Iterator[Path]:
        # A file of an installed package may name a package that lies beside the user's file.
        self._referrers[referrer.absolute()] = None
        near = list(dict.fromkeys((referrer.absolute(), next(iter(self._referrers)))))
        if match := _IN_FOLDER.fullmatch(uri):
            for folder in self._folders(match["name"] or match["found"], near):
                yield folder / match["rest"]
            if match["rest"]:  # The folder may have been renamed, as by a download.
                yield from (folder / match["rest"] for folder in _own_folders(near[0]))
            return
        path = uri.removeprefix("file://")
        for file in near:
            yield from (folder / path for folder in _own_folders(file))
        yield from (folder / path for folder in _environment_folders())

    def _folders(self, name: str, near: list[Path]) -> Iterator[Path]:
        """Yield the folders that may be the package or model of this name, likeliest first."""
        above = [folder for file in near for folder in list(file.parents)[:_LEVELS_UP]]
        yield from (folder for folder in above if name in _names_of(folder))
        for folder in above:
            yield from (folder / name, folder / "models" / name)
        yield from (folder / name for folder in _environment_folders())
        for file in near:
            yield from self._index(_workspace_of(file)).get(name, ())
        yield Path.home() / ".gazebo" / "models" / name
        yield from (folder / name for folder in self._search_paths)

    def _index(self, top: Path) -> dict[str, list[Path]]:
        """Return the packages and models below a folder by name, nearest first."""
        if top not in self._indexes:
            index = self._indexes[top] = {}
            waiting = deque([(top, 0)])
            for _ in range(_MOST_FOLDERS_SEARCHED):
                if not waiting:
                    break
                folder, depth = waiting.popleft()
                if _has_manifest(folder):
                    for name in _names_of(folder):
                        index.setdefault(name, []).append(folder)
                if depth < _LEVELS_DOWN:
                    waiting.extend((below, depth + 1) for below in _subfolders(folder))
        return self._indexes[top]


def _environment_folders() -> Iterator[Path]:
    for variable in (*SEARCH_PATH_VARIABLES, "AMENT_PREFIX_PATH"):
        for entry in filter(None, os.environ.get(variable, "").split(os.pathsep)):
            yield Path(entry, "share") if variable == "AMENT_PREFIX_PATH" else Path(entry)


def _has_manifest(folder: Path) -> bool:
    return any(os.path.isfile(folder / manifest) for manifest in _MANIFESTS)


def _own_folders(file: Path) -> list[Path]:
    """Return the folders from a file's own up to its package's or model's, or else up by one."""
    above = list(file.parents)[:_LEVELS_UP]
    top = next((level for level, folder in enumerate(above) if _has_manifest(folder)), 1)
    return above[: top + 1]


def _workspace_of(file: Path) -> Path:
    """Return the folder below which a file's sibling packages and models lie."""
    above = list(file.parents)[: _LEVELS_UP + 2]
    if sources := [folder for folder in above if folder.name == "src"]:
        return sources[0]
    owners = [
        folder for folder in above if _has_manifest(folder) or os.path.exists(folder / ".git")
    ]
    return owners[-1].parent if owners else above[0]


def _names_of(folder: Path) -> set[str]:
    """Return a folder's name, and that of the package in it, which may differ."""
    names = {folder.name}
    if os.path.isfile(folder / "package.xml"):
        try:
            names.add((read_xml(folder / "package.xml").findtext("name") or "").strip())
        except InputError:
            return names  # Somebody else's broken package must not stop this robot.
    return names


def _subfolders(folder: Path) -> list[Path]:
    try:
        with os.scandir(folder) as entries:
            found = [entry.name for entry in entries if entry.is_dir()]
    except OSError:
        return []
    skipped = ("build", "log", "node_modules")
    return [folder / name for name in sorted(found) if name[0] != "." and name not in skipped]
