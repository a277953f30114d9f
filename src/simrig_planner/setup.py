from setuptools import find_packages, setup

PACKAGE = "simrig_planner"

setup(
    name=PACKAGE,
    version="0.1.0",
    description="Paths that a robot and its trailers are proved to clear.",
    license="Apache-2.0",
    packages=find_packages(exclude=["test"]),
    package_data={PACKAGE: ["py.typed"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{PACKAGE}"]),
        (f"share/{PACKAGE}", ["package.xml"]),
    ],
    extras_require={"test": ["pytest"]},
    python_requires=">=3.11",
    install_requires=[
        "simrig_core==0.1.0",
        "simrig_footprint==0.1.0",
        "matplotlib>=3.6",
        "numpy>=1.26",
        "shapely>=2",
    ],
    entry_points={"console_scripts": ["plan_path = simrig_planner.cli:plan_path"]},
)
