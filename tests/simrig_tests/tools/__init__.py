"""The developers' commands, `simrig test` and `simrig bench`, and the browser that they need.

This package's setup.py offers them to the `simrig` command as entry points.
"""
