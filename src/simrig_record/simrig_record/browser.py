"""The Chromium that draws videos, and that the viewer's tests drive.

conda-forge has none, so it goes in a folder beside the workspace. That takes no root, and changes
nothing on the machine.
"""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

_DEBIAN_PACKAGES = ("chromium-headless-shell", "fonts-dejavu-core")

_LAUNCHER = """#!/bin/sh
here=$(dirname "$0")
export FONTCONFIG_FILE="$here/fonts.conf"
libraries=$here/usr/lib/{triplet}
export LD_LIBRARY_PATH="$libraries:$libraries/pulseaudio:$here/lib/{triplet}"
exec "$here/usr/lib/chromium/chromium-headless-shell" "$@"
"""

_FONTS = """<fontconfig>
  <dir prefix="relative">usr/share/fonts</dir>
  <dir>/usr/share/fonts</dir>
  <cachedir prefix="xdg">fontconfig</cachedir>
</fontconfig>
"""


def _own_folder() -> Path:
    workspace = Path(os.environ.get("SIMRIG_WORKSPACE", ".simrig/workspace"))
    return workspace.absolute().with_name("browser")


def system_variables() -> dict[str, str]:
    """Return the environment without ROS's libraries, which a browser was not built against."""
    return {name: value for name, value in os.environ.items() if name != "LD_LIBRARY_PATH"}


def _starts(program: str) -> bool:
    """Ubuntu's `chromium-browser` is a stub until its snap is there, and libraries may lack."""
    try:
        command = [program, "--version"]
        subprocess.run(command, env=system_variables(), capture_output=True, timeout=60, check=True)
    except (OSError, subprocess.SubprocessError):
        return False
    return True


def find_browser() -> str | None:
    """Return the program that SIMRIG_BROWSER names, or else our own or one on PATH that starts."""
    candidates = (
        str(_own_folder() / "debian" / "chromium"),
        *map(str, _own_folder().glob("*/*/*headless?shell")),
        *filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))),
    )
    return os.environ.get("SIMRIG_BROWSER") or next(filter(_starts, candidates), None)


def examine() -> tuple[str | None, str]:
    """Return, for `simrig doctor`, the browser if there is one, and how to get one."""
    return find_browser(), "only videos and the tests need it, and they install it"


def _run(*command: str | Path, **variables: str) -> None:
    environment = system_variables() | variables
    subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, check=True)


def _unpack_from_debian(folder: Path) -> None:
    """Download Chromium, and the libraries that this machine lacks, and unpack them."""
    with tempfile.TemporaryDirectory(dir=folder) as name:
        work, root = Path(name), Path(name, "root")
        for part in ("lists/partial", "archives/partial"):
            (work / part).mkdir(parents=True)
        options = (
            f"Dir::State::Lists={work / 'lists'}",
            f"Dir::Cache={work}",
            "Debug::NoLocking=true",
            "APT::Sandbox::User=root",  # apt's own user cannot enter a private folder.
        )
        apt = ("apt-get", "-qq", *(word for option in options for word in ("-o", option)))
        _run(*apt, "update")
        # What is installed is the machine's to update, but Chromium's parts must be side by side.
        install = ("install", "--download-only", "--no-install-recommends", "--reinstall")
        _run(*apt, *install, *_DEBIAN_PACKAGES, "chromium-common")
        for package in work.glob("archives/*.deb"):
            _run("dpkg-deb", "--extract", package, root)
        (root / "fonts.conf").write_text(_FONTS)
        (root / "chromium").write_text(_LAUNCHER.format(triplet=f"{platform.machine()}-linux-gnu"))
        (root / "chromium").chmod(0o755)
        shutil.rmtree(folder / "debian", ignore_errors=True)
        root.rename(folder / "debian")


def _download_with_playwright(folder: Path) -> None:
    command = (sys.executable, "-m", "playwright", "install", "--only-shell", "chromium")
    _run(*command, PLAYWRIGHT_BROWSERS_PATH=str(folder))


def ensure_browser() -> None:
    """Fetch Chromium if there is none: the system's package on Debian, else Playwright's build."""
    if find_browser():
        return
    folder = _own_folder()
    print(f"simrig: downloading Chromium into {folder}", file=sys.stderr, flush=True)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        is_debian = platform.freedesktop_os_release()["ID"] == "debian"
        (_unpack_from_debian if is_debian else _download_with_playwright)(folder)
    except (OSError, subprocess.SubprocessError) as error:
        print(f"simrig: could not get Chromium: {error}", file=sys.stderr, flush=True)
