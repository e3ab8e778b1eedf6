"""Show the published marts to people and to CI. Nothing here decides a verdict."""
