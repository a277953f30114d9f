# Where a gripper's joint is to go, and how hard it may press.
float64 position
float64 max_effort
