"""Wheeled bases: their commands, their odometry and their frames."""
