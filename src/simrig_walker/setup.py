from setuptools import find_packages, setup

PACKAGE = "simrig_walker"

setup(
    name=PACKAGE,
    version="0.1.0",
    description="A character that rolls over terrain on a ball, stays upright and really stops.",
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
            "keys = simrig_walker.keys_node:main",
            "walker = simrig_walker.node:main",
        ]
    },
)
