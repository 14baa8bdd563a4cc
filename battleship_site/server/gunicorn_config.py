"""How `battleship serve` runs gunicorn."""

from typing import Any

DEFAULT_WORKERS = 1


def options() -> dict[str, Any]:
    """Everything but the address, the number of workers, logging and the start-up hooks."""
    return {
        "worker_class": "battleship_site.server.longpoll.worker.Worker",
        # uvloop delivers a call no sooner, so it is not used even where it happens to be installed.
        "asgi_loop": "asyncio",
        "backlog": 4096,
        # Longer than a proxy keeps an idle connection, so that the proxy is the one to close it.
        "keepalive": 75,
        "graceful_timeout": 5,
        "timeout": 60,
        "control_socket_disable": True,
        "proc_name": "battleship",
    }
