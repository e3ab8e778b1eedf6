"""The commands of `lanewatch`. Each imports what is slow inside `run`, so that all start fast."""
