"""How much the page shows of each thing. It says what it left out, and the marts hold it all."""

CHARACTERS = 600
FINDINGS_PER_RULE = 10
ROWS = 20
SHIFTS = 6
LANES_PER_STATUS = 40
GRID_LANES = 60
GRID_STACKS = 16
ACTIVITY_DAYS = 30
TIMELINE_DAYS = 365
TIMELINE_BARS = 92
