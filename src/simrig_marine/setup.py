from setuptools import find_packages, setup

PACKAGE = "simrig_marine"

setup(
    name=PACKAGE,
    version="0.1.0",
    description="Hydrostatics and wind inside Gazebo, and the driver of a vehicle's thrusters.",
    license="Apache-2.0",
    packages=find_packages(exclude=["test"]),
    package_data={PACKAGE: ["py.typed"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{PACKAGE}"]),
        (f"share/{PACKAGE}", ["package.xml"]),
    ],
    extras_require={"test": ["pytest"]},
    entry_points={
        "console_scripts": [
            "driver = simrig_marine.driver:main",
        ]
    },
)
