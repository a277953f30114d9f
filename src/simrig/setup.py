from setuptools import find_packages, setup

PACKAGE = "simrig"

setup(
    name=PACKAGE,
    version="0.1.0",
    description="Simulations scripted from Python step by step, a pytest plugin, and sweeps.",
    license="Apache-2.0",
    packages=find_packages(exclude=["test"]),
    package_data={PACKAGE: ["py.typed"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{PACKAGE}"]),
        (f"share/{PACKAGE}", ["package.xml"]),
    ],
    extras_require={"test": ["pytest"]},
    entry_points={
        "pytest11": ["simrig = simrig.pytest_plugin"],
        "simrig.commands": ["sweep = simrig.sweep.command"],
    },
)
