# The world pose of every link of a model. Entry i of each array belongs to name[i].
string[] name
float32[] x  # m
float32[] y
float32[] z
float32[] qx
float32[] qy
float32[] qz
float32[] qw
