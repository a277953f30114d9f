from setuptools import find_packages, setup

PACKAGE = "simrig_navigator"

setup(
    name=PACKAGE,
    version="0.1.0",
    description="Takes a robot in Gazebo to a goal: plans round the world, and drives the plan.",
    license="Apache-2.0",
    packages=find_packages(exclude=["test"]),
    package_data={PACKAGE: ["py.typed"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{PACKAGE}"]),
        (f"share/{PACKAGE}", ["package.xml"]),
    ],
    extras_require={"test": ["pytest"]},
    entry_points={"console_scripts": ["navigator = simrig_navigator.node:main"]},
)
