import shutil

from setuptools import find_packages, setup
from setuptools.command.install_scripts import install_scripts

PACKAGE = "simrig_composer"
COMMANDS = ("configure_vehicle", "generate_bridge_config")
SCRIPTS = [f"scripts/{command}" for command in COMMANDS]


class InstallScripts(install_scripts):
    """Under colcon an entry point's wrapper takes as long to start as a boat to compose."""

    def run(self) -> None:
        """Put plain scripts in their place. For a wheel, pip writes such scripts itself."""
        super().run()
        if not self.no_ep:
            for script in SCRIPTS:
                shutil.copy(script, self.install_dir)


setup(
    name=PACKAGE,
    version="0.1.0",
    description="Composes a vehicle from YAML into a URDF, an SDF model and a bridge config.",
    license="Apache-2.0",
    python_requires=">=3.11",
    packages=find_packages(exclude=["test"]),
    package_data={PACKAGE: ["py.typed", "sdf/*.xacro", "parts/*/part.*", "parts/*/meshes/*"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{PACKAGE}"]),
        (f"share/{PACKAGE}", ["package.xml"]),
        # The entry points go to bin/, which is on PATH; `ros2 run` looks here instead.
        (f"lib/{PACKAGE}", SCRIPTS),
    ],
    install_requires=[
        "PyYAML>=6",
        "lxml>=5",
        "simrig_core==0.1.0",
        "simrig_description==0.1.0",
        "xacro>=2",
    ],
    extras_require={"test": ["pytest"]},
    entry_points={"console_scripts": [f"{name} = {PACKAGE}.cli:{name}" for name in COMMANDS]},
    cmdclass={"install_scripts": InstallScripts},
)
