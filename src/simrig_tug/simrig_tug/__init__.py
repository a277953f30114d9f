"""A tug and its carts in Gazebo, built from a footprint. Planners start at `simrig_tug.tug`."""
