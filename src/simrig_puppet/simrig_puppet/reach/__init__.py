"""Inverse kinematics. `solver`, and what it imports, loads Pinocchio: import it only to reach."""
