"""Times lanewatch beside hand-written SQLite queries, on synthetic installs of a given size."""
