"""Takes a vessel along the lines between waypoints, and then holds it at the last."""

KIND = "autopilot"
MODULE = "simrig_marine.autopilot.system"
WAYPOINTS_TOPIC = "waypoints"

TICK = 0.04
"""Simulated seconds between two settings of the thrusters."""
