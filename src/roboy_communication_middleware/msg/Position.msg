# Where the model should be: m, world frame.
float32 x
float32 y
float32 z
