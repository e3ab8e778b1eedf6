"""The findings of the last build. Each format is a module here, with `render(listing, project)`."""
