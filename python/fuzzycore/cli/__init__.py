"""The `fuzzycore` command. Nothing is imported here, so that `--help` is quick."""
