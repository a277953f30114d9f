"""Run `colcon build` on the packages that changed since the last build, if any did.

This runs before every command, so it uses the standard library alone and only looks at file times.
"""

import fcntl
import hashlib
import os
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

NOT_SOURCES = {"__pycache__", "node_modules", "build", "test"}


class Package(NamedTuple):
    """A package's sources, and digests of the name, size and time of its files."""

    folder: Path
    layout: str
    """Covers all but the text of its own Python modules, and all of what it is built against."""
    whole: str


def source_files(package: Path) -> Iterator[str]:
    """Yield the path of every file that may go into the package's build."""
    for folder, subfolders, files in os.walk(package, followlinks=True):
        subfolders[:] = sorted(
            name
            for name in subfolders
            if name not in NOT_SOURCES and not name.startswith(".") and ".egg-info" not in name
        )
        names = (name for name in sorted(files) if not name.startswith("test_"))
        yield from filter(os.path.exists, (os.path.join(folder, name) for name in names))


def read_package(folder: Path, name: str) -> Package:
    """Return a package with the digests of its own files."""
    layout = hashlib.sha256(os.environ.get("SIMRIG_ENV_DIGEST", "").encode())
    whole = layout.copy()
    for path in source_files(folder):
        status = os.stat(path)
        facts = os.fsencode(f"{path} {status.st_size} {status.st_mtime_ns}")
        is_module = path.endswith(".py") and path.startswith(f"{folder}/{name}/")
        layout.update(os.fsencode(path) if is_module else facts)
        whole.update(facts)
    return Package(folder, layout.hexdigest(), whole.hexdigest())


def read_packages(root: Path) -> dict[str, Package]:
    """Return every package by its name."""
    own, built_against = {}, {}
    for manifest in [*root.glob("src/*/package.xml"), *root.glob("tests/package.xml")]:
        text = manifest.read_text()
        name = re.findall(r"<name>(.*?)</name>", text)[0]
        own[name] = read_package(manifest.parent, name)
        built_against[name] = re.findall(r"<(?:build_)?depend>(.*?)<", text)
    for name, package in own.items():
        others = (own[other].whole for other in built_against[name] if other in own)
        own[name] = package._replace(layout="+".join([package.layout, *others]))
    return own


def copy_modules(sources: Path, install: Path) -> None:
    """Update a package's installed Python modules. Through colcon this would take seconds."""
    for installed in install.glob(f"lib/python*/*-packages/{sources.name}/**/*.py"):
        source = sources.joinpath(*installed.relative_to(install).parts[4:])
        if source.exists() and source.read_bytes() != installed.read_bytes():
            shutil.copyfile(source, installed)


def build(root: Path, workspace: Path) -> int:
    """Bring the workspace up to date, and return an exit status."""
    packages = read_packages(root)

    def stamp(name: str) -> Path:
        return workspace / "install" / name / ".fingerprint"

    def mark_built(name: str) -> None:
        stamp(name).write_text(f"{packages[name].layout} {packages[name].whole}")

    stale = []
    for name, package in packages.items():
        layout, _, whole = (stamp(name).read_text() if stamp(name).exists() else "").partition(" ")
        if layout != package.layout:
            stale.append(name)
        elif whole != package.whole:
            copy_modules(package.folder / name, stamp(name).parent)
            mark_built(name)
    removed = [
        p.name for p in workspace.glob("install/*/") if p.is_dir() and p.name not in packages
    ]
    # From scratch, because colcon leaves a deleted source file installed.
    for name in stale + removed:
        shutil.rmtree(workspace / "install" / name, ignore_errors=True)
        shutil.rmtree(workspace / "build" / name, ignore_errors=True)
    if not stale:
        return 0

    print(f"simrig: building {', '.join(sorted(stale))}", flush=True)
    command: list[str | Path] = [
        *("colcon", "--log-base", workspace / "log", "build"),
        *("--build-base", workspace / "build", "--install-base", workspace / "install"),
        # Not the whole checkout: a virtual environment in it may hold copies of the packages.
        *("--base-paths", "src", "tests", "--packages-select", *stale),
        *("--event-handlers", "desktop_notification-", "status-"),
        *("--cmake-args", f"-DPython3_EXECUTABLE={sys.executable}"),
    ]
    status = subprocess.run(command, cwd=root, stdin=subprocess.DEVNULL, check=False).returncode
    if status == 0:
        for name in stale:
            mark_built(name)
    return status


def main() -> int:
    """Build ROOT into WORKSPACE, one caller at a time."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C needs no traceback, and nothing undone.
    root, workspace = map(Path, sys.argv[1:])
    workspace.mkdir(parents=True, exist_ok=True)
    with open(workspace / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        return build(root, workspace)


if __name__ == "__main__":
    sys.exit(main())
