from setuptools import find_packages, setup

PACKAGE = "simrig_ros"

setup(
    name=PACKAGE,
    version="0.1.0",
    description="What every simrig node shares: start-up, QoS, conversions and diagnostics.",
    license="Apache-2.0",
    packages=find_packages(exclude=["test"]),
    package_data={PACKAGE: ["py.typed", "profiles/*.xml"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{PACKAGE}"]),
        (f"share/{PACKAGE}", ["package.xml"]),
    ],
    extras_require={"test": ["pytest"]},
)
