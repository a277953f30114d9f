from setuptools import find_packages, setup

PACKAGE = "simrig_gazebo"

setup(
    name=PACKAGE,
    version="0.1.0",
    description="Gazebo for ROS: world control, topic bridge, state publisher and scene.",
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
            "scene_publisher = simrig_gazebo.scene.node:main",
            "state_publisher = simrig_gazebo.state_publisher:main",
            "topic_bridge = simrig_gazebo.bridge.node:main",
            "world = simrig_gazebo.world_node:main",
        ]
    },
)
