from setuptools import find_packages, setup

PACKAGE = "simrig_record"

setup(
    name=PACKAGE,
    version="0.1.0",
    description="Records runs as MCAP files, replays bags, and renders them as videos.",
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
            "recorder = simrig_record.recorder:main",
            "player = simrig_record.player:main",
        ],
        "simrig.doctor": ["Chromium = simrig_record.browser:examine"],
    },
)
