from setuptools import find_packages, setup

PACKAGE = "simrig_wheels"

setup(
    name=PACKAGE,
    version="0.1.0",
    description="Wheeled bases in Gazebo: their commands, their odometry and their frames.",
    license="Apache-2.0",
    packages=find_packages(exclude=["test"]),
    package_data={PACKAGE: ["py.typed"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{PACKAGE}"]),
        (f"share/{PACKAGE}", ["package.xml"]),
    ],
    extras_require={"test": ["pytest"]},
    entry_points={"console_scripts": ["drive = simrig_wheels.node:main"]},
)
