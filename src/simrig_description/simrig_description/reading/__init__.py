"""From a file of any format to the `<model>` or `<world>` that it describes."""
