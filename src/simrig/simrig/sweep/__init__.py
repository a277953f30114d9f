"""`simrig sweep`: a trial for each combination of values, on Dask. docs/sweep.md is the manual."""
