"""Settings, URLs, the server and the `battleship` command."""

import gc
import os

__version__ = "2.0.0"

# These come before any other import, and save a sixth of the processor time of a command's start.
# NumPy would start an idle thread for each core, which is also more than a shared host allows.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Python would look for garbage after every 700 new objects, and imports make little.
gc.set_threshold(20_000)
