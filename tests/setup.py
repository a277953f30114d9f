from setuptools import find_packages, setup

PACKAGE = "simrig_tests"

setup(
    name=PACKAGE,
    version="0.1.0",
    description="Whole-system tests, with real Gazebo, DDS and a browser.",
    license="Apache-2.0",
    packages=find_packages(exclude=["test"]),
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{PACKAGE}"]),
        (f"share/{PACKAGE}", ["package.xml"]),
    ],
    extras_require={"test": ["pytest"]},
    entry_points={
        "simrig.commands": [
            "test = simrig_tests.tools.checks",
            "bench = simrig_tests.tools.bench",
        ],
    },
)
