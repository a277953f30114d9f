"""Run `colcon build` on the packages that changed since the last build, if any did.

This runs before every command, so it uses the standard library alone and only looks at file times.
"""

import fcntl
import hashlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

NOT_SOURCES = {"__pycache__", "node_modules", "build", "test"}


def fingerprint(package: Path) -> str:
    """Return a digest of the name, size and time of every file that the package installs."""
    digest = hashlib.sha256(os.environ.get("SIMRIG_ENV_DIGEST", "").encode())
    for folder, subfolders, files in os.walk(package, followlinks=True):
        subfolders[:] = sorted(
            name
            for name in subfolders
            if name not in NOT_SOURCES and not name.startswith(".") and ".egg-info" not in name
        )
        for path in (os.path.join(folder, name) for name in sorted(files)):
            if os.path.exists(path):
                status = os.stat(path)
                digest.update(os.fsencode(f"{path} {status.st_size} {status.st_mtime_ns}"))
    return digest.hexdigest()


def fingerprints(root: Path) -> dict[str, str]:
    """Return each package's fingerprint, joined with those of the packages it is built against."""
    own, built_against = {}, {}
    for manifest in [*root.glob("src/*/package.xml"), *root.glob("tests/package.xml")]:
        text = manifest.read_text()
        name = re.findall(r"<name>(.*?)</name>", text)[0]
        own[name] = fingerprint(manifest.parent)
        built_against[name] = re.findall(r"<(?:build_)?depend>(.*?)<", text)
    return {
        name: " ".join([own[name], *(own[other] for other in built_against[name] if other in own)])
        for name in own
    }


def build(root: Path, workspace: Path) -> int:
    """Bring the workspace up to date, and return an exit status."""
    wanted = fingerprints(root)

    def stamp(name: str) -> Path:
        return workspace / "install" / name / ".fingerprint"

    stale = [n for n in wanted if not stamp(n).exists() or stamp(n).read_text() != wanted[n]]
    removed = [p.name for p in workspace.glob("install/*/") if p.is_dir() and p.name not in wanted]
    # From scratch, because colcon leaves a deleted source file installed.
    for name in stale + removed:
        shutil.rmtree(workspace / "install" / name, ignore_errors=True)
        shutil.rmtree(workspace / "build" / name, ignore_errors=True)
    if not stale:
        return 0

    print(f"simrig: building {', '.join(sorted(stale))}", flush=True)
    command = [
        *("colcon", "--log-base", workspace / "log", "build"),
        *("--build-base", workspace / "build", "--install-base", workspace / "install"),
        *("--packages-select", *stale),
        *("--event-handlers", "desktop_notification-", "status-"),
        *("--cmake-args", f"-DPython3_EXECUTABLE={sys.executable}"),
    ]
    status = subprocess.run(command, cwd=root, stdin=subprocess.DEVNULL, check=False).returncode
    if status == 0:
        for name in stale:
            stamp(name).write_text(wanted[name])
    return status


def main() -> int:
    """Build ROOT into WORKSPACE, one caller at a time."""
    root, workspace = map(Path, sys.argv[1:])
    workspace.mkdir(parents=True, exist_ok=True)
    with open(workspace / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        return build(root, workspace)


if __name__ == "__main__":
    sys.exit(main())
