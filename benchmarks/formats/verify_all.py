"""Time "Verify all" for a full roster, on a real server. The target is under 2 seconds."""

import tempfile
from time import perf_counter

from benchmarks.rig.server import Server
from fleets.seeds import SEEDS


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
        host = server.admin()
        fields = {"mode": "radio", "players": len(SEEDS), "lives": 1, "language": "en"}
        dashboard = host.post("/organize/new/practice/", fields).path
        host.post(f"{dashboard}lock/")
        move = 0
        while host.post(f"{dashboard}call/", {"draw": 1, "move": move}, follow=False).status == 302:
            move += 1
        start = perf_counter()
        host.post(f"{dashboard}verify-all/", headers={"HX-Request": "true"})
        seconds = perf_counter() - start
        record = host.get(f"/g/{dashboard.split('/')[2]}/record.json").json()
    print(f"Verified {len(record['eliminations']):,} fleets in {seconds:.2f} s.")


if __name__ == "__main__":
    main()
