"""Planners: a module for each kind of scenario, and the pieces that kinds share.

A kind's module has `ARGUMENTS`, `RVIZ_CONFIG` (a name in config/rviz) and `plan_scenario(plan)`.
"""

KINDS = ("boat", "puppet", "robot", "walker", "corridor")
