"""Write this release's archive. Run it when making a release, and never for an earlier one."""

from battleship_site import __version__
from tests.releases.archives import FOLDER, make

if (archive := FOLDER / f"{__version__}.zip").exists():
    raise SystemExit(f"{archive} exists, and a release's archive is never made again.")
print(f"Wrote {make(archive)}.")
