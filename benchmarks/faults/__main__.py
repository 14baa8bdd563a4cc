"""python -m benchmarks.faults [--kills N] [--postgresql]"""

import argparse
import sys
import tempfile
from contextlib import ExitStack

from benchmarks.faults.actors import Fault
from benchmarks.faults.run import ENV, FaultRun
from benchmarks.rig.postgres import Cluster
from benchmarks.rig.server import Server

_FATES = ("acknowledged", "cut off, whole", "cut off, absent", "sent again")


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--postgresql", action="store_true", help="use a throwaway cluster")
    arguments = parser.parse_args()
    with ExitStack() as stack:
        cluster = stack.enter_context(Cluster(durable=True)) if arguments.postgresql else None
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        server = Server(folder, database_url=cluster.new_database() if cluster else None, env=ENV)
        run = stack.enter_context(FaultRun(stack.enter_context(server)))
        for kill in range(1, arguments.kills + 1):
            try:
                run.kill_once()
            except Fault as fault:
                print(f"After kill {kill}: {fault}")
                return 1
    print(f"{arguments.kills} kills: nothing acknowledged was lost, and nothing was half done.\n")
    tally = run.tally()
    print(f"{'':18}" + "".join(f"{fate:>17}" for fate in _FATES))
    for kind in sorted({kind for kind, _ in tally}):
        print(f"{kind:18}" + "".join(f"{tally[kind, fate]:>17}" for fate in _FATES))
    return 0


if __name__ == "__main__":
    sys.exit(main())
