#!/usr/bin/env python
"""Django's management commands, for work in a checkout: the same as `battleship manage`."""

import sys

from battleship_site.cli import main

if __name__ == "__main__":
    sys.exit(main(["manage", *sys.argv[1:]]))
