"""A file for each topic; see ../README.md."""
