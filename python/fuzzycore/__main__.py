"""`python -m fuzzycore` is the `fuzzycore` command."""

import sys

from .cli.app import main

if __name__ == "__main__":
    sys.exit(main())
