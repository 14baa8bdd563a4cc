from django.apps import AppConfig


class SeriesConfig(AppConfig):
    name = "series"

    def ready(self) -> None:
        from series import events  # noqa: F401  (importing a kind of event registers it)
        from series.queries.directory import Directory
        from series.services import games  # noqa: F401  (importing it connects its receiver)
        from sessions_app import extensions

        extensions.register(Directory())
