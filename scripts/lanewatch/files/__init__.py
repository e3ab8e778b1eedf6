"""The one place that reads files as people save them."""
