"""One flat model: its frames, tree, inertias and shapes, and how it meets ROS."""
