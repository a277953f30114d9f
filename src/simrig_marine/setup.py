from setuptools import find_packages, setup

PACKAGE = "simrig_marine"

setup(
    name=PACKAGE,
    version="0.1.0",
    description="The sea, the forces on a vessel in it, and a vessel's driver and autopilot.",
    license="Apache-2.0",
    packages=find_packages(exclude=["test"]),
    package_data={PACKAGE: ["py.typed", "sea/shaders/*"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{PACKAGE}"]),
        (f"share/{PACKAGE}", ["package.xml"]),
    ],
    extras_require={"test": ["pytest"]},
    entry_points={
        "console_scripts": [
            "driver = simrig_marine.driver:main",
            "sea = simrig_marine.sea.node:main",
        ]
    },
)
