from setuptools import find_packages, setup

PACKAGE = "simrig_composer"
# Not entry points: colcon's wrapper for those takes longer to start than a boat to compose.
SCRIPTS = ["scripts/configure_vehicle", "scripts/generate_bridge_config"]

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
        # `scripts` go to bin/, which is on PATH; `ros2 run` looks here instead.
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
    scripts=SCRIPTS,
)
