import sys

from battleship_site.cli import main

sys.exit(main())
