from typing import Any

from django.db import migrations

from series.migrations._release_1_1_0 import tables_of


def add_cohosts_to_closed_games(apps: Any, schema_editor: Any) -> None:
    """Release 1.1.0 gave a new co-host of a series only its unclosed games."""
    series, sessions = (
        apps.get_model(name).objects.using(schema_editor.connection.alias)
        for name in ("series.Series", "sessions_app.Session")
    )
    for each in series.all():
        for game in sessions.filter(membership__night__series=each).exclude(closed_at=None):
            game.cohosts.add(*each.cohosts.exclude(pk=game.organizer_id))


def store_ended_seasons(apps: Any, schema_editor: Any) -> None:
    """Release 1.1.0 worked out their tables afresh for each page. Store what it would show now."""

    def rows(model: str) -> Any:
        return apps.get_model(model).objects.using(schema_editor.connection.alias)

    final_nights, final_rows = rows("series.FinalNight"), rows("series.FinalRow")
    for series in rows("series.Series").filter(seasons__ended_at__isnull=False).distinct():
        *ended, (present, _, _) = tables_of(rows, series)
        for season, nights, table in ended:
            owners = {"series_id": series.pk, "season_id": season.pk}
            final_rows.bulk_create(final_rows.model(**owners, **fields) for fields in table)
            for night in nights:
                if night.counts:
                    final_nights.create(
                        **owners,
                        night_id=night.row.pk,
                        date=night.date,
                        code=night.code,
                        players=len(night.roster),
                    )
                elif not (night.roster or night.games[-1].closed_at):
                    # Its outcome was undone after the season's end. A new one must count somewhere.
                    rows("series.Night").filter(pk=night.row.pk).update(season=present)


def forget_ended_seasons(apps: Any, schema_editor: Any) -> None:
    for model in ("series.FinalNight", "series.FinalRow"):
        apps.get_model(model).objects.using(schema_editor.connection.alias).all().delete()


def seal_for_season_prizes(apps: Any, schema_editor: Any) -> None:
    """These series' settings read "Sealed if there is a prize", and they have one."""
    series = apps.get_model("series.Series").objects.using(schema_editor.connection.alias)
    series.filter(mode="radio", prize="").exclude(season_prize="").update(sealed=True)


class Migration(migrations.Migration):
    dependencies = [
        ("series", "0002_final_tables_and_scales"),
        ("sessions_app", "0004_upgrade_rows"),
        ("calls", "0001_initial"),
        ("salvo", "0002_corrections_and_house_rules"),
    ]

    operations = [
        migrations.RunPython(add_cohosts_to_closed_games, migrations.RunPython.noop),
        migrations.RunPython(store_ended_seasons, forget_ended_seasons),
        migrations.RunPython(seal_for_season_prizes, migrations.RunPython.noop),
    ]
