"""One view of eleven languages: what a name is bound to, what is called, and what is returned."""
