# Targets for any subset of the joints.
string[] link_name  # joint names, despite the field's name
float32[] angle  # rad, or m for a prismatic joint
