from tools.rig.games import paste_preview_fields  # noqa: F401
