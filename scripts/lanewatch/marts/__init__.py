"""The published copy of the marts: how it is written, fetched from a warehouse, and opened."""
