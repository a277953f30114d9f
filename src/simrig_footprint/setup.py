import subprocess
import sys

from setuptools import find_packages, setup
from setuptools.command.install import install

PACKAGE = "simrig_footprint"


class InstallAndCompile(install):
    """Has colcon's build compile the kernels, so that the first check does not have to."""

    def run(self) -> None:
        """Install. Should compiling fail, the first check tries again and says why."""
        super().run()
        # With a root, this is a wheel or a Debian package: compiled code suits only one processor.
        if not self.root:
            code = f"from {PACKAGE}.warm_up import warm_up; warm_up()"
            subprocess.run([sys.executable, "-c", code], cwd=self.install_lib, capture_output=True)


setup(
    name=PACKAGE,
    version="0.1.0",
    description="Collision checks for a robot and its trailers, over the whole of a motion.",
    license="Apache-2.0",
    packages=find_packages(exclude=["test"]),
    package_data={PACKAGE: ["py.typed"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{PACKAGE}"]),
        (f"share/{PACKAGE}", ["package.xml"]),
    ],
    cmdclass={"install": InstallAndCompile},
    extras_require={"test": ["pytest"]},
    python_requires=">=3.11",
    # What the library and check_footprint import. The nodes need ROS as well: see package.xml.
    install_requires=[
        "simrig_core==0.1.0",
        "matplotlib>=3.6",
        "numba>=0.59",
        "numpy>=1.26",
        "Pillow>=10",
        "shapely>=2",
    ],
    entry_points={
        "console_scripts": [
            "check_footprint = simrig_footprint.cli:check_footprint",
            "footprint_checker = simrig_footprint.nodes.checker:main",
            "map_publisher = simrig_footprint.nodes.map_publisher:main",
        ]
    },
)
