"""The one layer that finds, unpacks, decodes and follows files, whatever they hold."""
