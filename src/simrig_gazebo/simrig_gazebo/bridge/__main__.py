"""Runs the bridge where there is no `ros2 run`."""

import sys

from simrig_gazebo.bridge.node import main

sys.exit(main())
