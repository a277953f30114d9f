from setuptools import find_packages, setup

PACKAGE = "simrig_tug"

setup(
    name=PACKAGE,
    version="0.1.0",
    description="A tug and its carts in Gazebo, built from a footprint and driven along a route.",
    license="Apache-2.0",
    packages=find_packages(exclude=["test"]),
    package_data={PACKAGE: ["py.typed"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{PACKAGE}"]),
        (f"share/{PACKAGE}", ["package.xml"]),
    ],
    extras_require={"test": ["pytest"]},
    entry_points={"console_scripts": ["tug_driver = simrig_tug.driver:main"]},
)
