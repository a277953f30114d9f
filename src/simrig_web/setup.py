import hashlib
import subprocess
import sys
from pathlib import Path

from setuptools import find_packages, setup

# isort: split
# From Python 3.12 on, it is setuptools that provides distutils.
from distutils.command.install_data import install_data

PACKAGE = "simrig_web"
VIEWER = Path(__file__).resolve().with_name("viewer")
NPM_TIMEOUT = 600


def npm(*arguments: object) -> None:
    """Run npm on the viewer. Its output is shown only if it fails."""
    subprocess.run(
        ["npm", *map(str, arguments)],
        cwd=VIEWER,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=NPM_TIMEOUT,
        check=True,
    )


def bundle_viewer(folder: Path) -> None:
    """Write the viewer into a folder. Libraries are installed only if the lock file is new."""
    digest = hashlib.sha256((VIEWER / "package-lock.json").read_bytes()).hexdigest()
    stamp = VIEWER / "node_modules" / f".installed-{digest}"
    if not stamp.exists():
        npm("ci")
        stamp.touch()
    npm("run", "build", "--", f"--outdir={folder}")


class InstallWithViewer(install_data):
    """Installs the data files and, if npm can build it, the viewer."""

    def run(self) -> None:
        """Never fail for the viewer's sake: without it, the server says what is missing."""
        super().run()
        folder = Path(self.install_dir, "share", PACKAGE, "viewer").absolute()
        try:
            bundle_viewer(folder)
        except (OSError, subprocess.SubprocessError) as error:
            reason = getattr(error, "stderr", None) or error
            print(f"The browser viewer is not built; it needs npm: {reason}", file=sys.stderr)


setup(
    name=PACKAGE,
    version="0.1.0",
    description="A rosbridge server and the browser viewer.",
    license="Apache-2.0",
    packages=find_packages(exclude=["test"]),
    package_data={PACKAGE: ["py.typed"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{PACKAGE}"]),
        (f"share/{PACKAGE}", ["package.xml"]),
    ],
    # `colcon build --symlink-install` runs the second command in place of the first.
    cmdclass={"install_data": InstallWithViewer, "symlink_data": InstallWithViewer},
    extras_require={"test": ["pytest"]},
    entry_points={
        "console_scripts": ["server = simrig_web.node:main", "deadman = simrig_web.deadman:main"]
    },
)
