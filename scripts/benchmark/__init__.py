"""Times lanewatch against its targets, on synthetic data."""
