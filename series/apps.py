from django.apps import AppConfig


class SeriesConfig(AppConfig):
    name = "series"

    def ready(self) -> None:
        from series.domain.directory import Directory
        from sessions_app import extensions

        extensions.register(Directory())
