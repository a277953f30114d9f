from setuptools import find_packages, setup

PACKAGE = "simrig_footprint"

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
            "tug_driver = simrig_footprint.nodes.tug_driver:main",
        ]
    },
)
