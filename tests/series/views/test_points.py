import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given, settings
from hypothesis import strategies as st

from common.errors import Refused
from series.domain import scoring, seasons
from series.domain.table import current_table, ledger_of
from series.forms.scoring import PointsTableForm
from tests.series.season import new_series, play_night

URL = "/series/FRIDAY/points/"


@pytest.fixture
def series(host):
    return new_series(host)


def points_of(series):
    series.refresh_from_db()
    return {row.name: row.points for row in current_table(series).rows}


def paste(client, table):
    return client.post(URL, {"table": table, "reason": "Ours."})


def add(client, preview, **fields):
    return client.post(URL, {"list": preview.context["list"], "action": "add", **fields})


def ticked(preview):
    lines = [row["line"] for row in preview.context["rows"] if row["is_ticked"]]
    return {line.text: int(line.value) for line in lines}


@pytest.mark.parametrize(
    "table",
    [
        "Ada\t12\n\nBo Peep\t-3",
        "Ada 12\nBo Peep -3",
        "Ada - 12\nBo Peep - -3",
        "Ada: 12 points\nBo Peep: −3 pts",
        "Ada- 12\nBo Peep=-3",
        "Ada .... 12\nBo Peep → -3",
        "1st Ada 12\n2nd Bo Peep -3",
        "1st\tAda\t12\n2nd\tBo Peep\t-3",
        "🥇 Ada 12\n🥈 Bo Peep -3",
        "Ada, 12\nBo Peep, -3",
        "Ada;12,0\nBo Peep;-3,00",
        "Ada\t12\nBo Peep: -3",
        "Spring table\n1. Ada (12)\n2. **Bo Peep** (-3)\nTotal: 9",
        "1.\tAda\t12\n2.\tBo Peep\t-3",
        "Name\tPoints\nAda\t12\nBo Peep\t-3\nTotal\t9",
        "Points,Wins,Player\n12,1,Ada\n-3,0,Bo Peep",
        "Platz;Vorname;Nachname;Siege;Punkte\n1;Ada;;1;12\n2;Bo;Peep;0;-3",
        "| Name | Total points |\n|--|--|\n| **Ada** | **12** |\n| **Bo Peep** | -3 |",
    ],
)
def test_a_table_counts_only_after_its_preview(series, host_client, table):
    preview = paste(host_client, table)
    assert (preview.status_code, points_of(series)) == (200, {})
    assert add(host_client, preview).status_code == 302
    assert points_of(series) == {"Ada": 12, "Bo Peep": -3}
    assert {each.reason for each in series.adjustments.all()} == {"Ours."}


@pytest.mark.parametrize(
    ("table", "name", "points", "reason"),
    [
        ("Ada\t1,250", "Ada", "1250", "thousands"),
        ("Ada 1.250", "Ada", "1250", "thousands"),
        ("Bo 1,100\nAda 1,250", "Ada", "1250", "thousands"),
        ("Ada\t12,5", "Ada", "12,5", "whole numbers"),
        ("Ada 12.5", "Ada", "12.5", "whole numbers"),
        ("Ada\t100001", "Ada", "100001", "100,000"),
        ("Ada 76 9", "Ada 76", "9", "number in this name"),
        ("Ada: 12, Bo: 3", "Ada: 12, Bo", "3", "number in this name"),
        ("Bo, 3\nAda 1,250", "Ada 1", "250", "number in this name"),
        ("Name,Points\nAda,1,250", "Ada", "1", "more cells"),
        ('Name,Points\n"Ada\nBo",3', "Ada Bo", "3", "garbled"),
        ('"Ada\nBo"\t3', "Ada Bo", "3", "garbled"),
        ('Name,Points\nAda,"3\n4"', "Ada", "3 4", "garbled"),
        ('Name,Points\nAda,"12\n250"', "Ada", "12250", "garbled"),
        ("Ada 3\nBo", "Bo", "", "No points"),
        ("Ada 3\nADA 4", "ADA", "4", "same name as Ada"),
    ],
)
def test_a_guess_is_unticked_with_its_reason(series, host_client, table, name, points, reason):
    row = paste(host_client, table).context["rows"][-1]
    assert (row["line"].text, row["line"].value, row["is_ticked"]) == (name, points, False)
    assert reason in row["reason"]


@pytest.mark.parametrize(
    "table", ["1.\tAda\t9\t1\t76", "Ada\t76\t9", "76\tAda", "Name\tWins\nAda\t76"]
)
def test_the_host_picks_the_column_of_points_when_it_is_unclear(series, host_client, table):
    preview = paste(host_client, table)
    assert (preview.context["rows"][-1]["line"].text, ticked(preview)) == ("Ada", {})
    column = [each.sample for each in preview.context["choices"][1].columns].index(["76"])
    fields = {"sheets": preview.context["packed_sheets"], "reason": "Ours."}
    add(host_client, host_client.post(URL, fields | {"points_column": column}))
    assert points_of(series) == {"Ada": 76}


def test_tied_places_are_no_part_of_the_names(series, host_client):
    preview = paste(host_client, "1 Ada 9\n2 Bo 7\n=2 Cy 7\n4 Di 1")
    assert ticked(preview) == {"Ada": 9, "Bo": 7, "Cy": 7, "Di": 1}


def test_the_preview_asks_for_a_reason(series, host_client):
    refusal = add(host_client, host_client.post(URL, {"table": "Ada 3"}))
    assert (refusal.status_code, "Give a reason." in refusal.text) == (422, True)
    add(host_client, refusal, reason="Ours.")
    assert points_of(series) == {"Ada": 3}


def test_points_that_are_not_whole_must_be_corrected(series, host_client):
    preview = paste(host_client, "Ada\t12,5\nUnit 7\t3")
    assert add(host_client, preview, shown=1, tick=[0, 1]).status_code == 422
    assert points_of(series) == {}
    add(host_client, preview, **{"points-0": "13"})
    assert points_of(series) == {"Ada": 13, "Unit 7": 3}


@pytest.mark.parametrize("language", ["en", "es", "de"])
@pytest.mark.parametrize("file", ["standings.csv", "season.xlsx"])
def test_an_exported_table_comes_back_the_same(series, host, host_client, file, language):
    table = {"Lee, Jo": 1250, "=Bob": 7, "Salt and Pepper": 7, "Unit 7": 0, "73": -2, "Cy ✅": -3}
    scoring.adjust_points(series, host, list(table.items()), "Ours.")
    export = host_client.get(f"/series/FRIDAY/seasons/1/{file}", HTTP_ACCEPT_LANGUAGE=language)
    upload = SimpleUploadedFile(file, export.content)
    assert ticked(host_client.post(URL, {"file": upload, "reason": "Again."})) == table


PIECES = [*"\n\n\t,;|-.1 (*", "Ada", "Name", "Points", "Total", "250", " - ", "[b]", "~~", "Subs:"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.integers(0, 2))
def test_every_line_of_any_table_is_in_the_preview(text, column):
    form = PointsTableForm({"table": f"{text}\nZoë 5", "reason": "Ours.", "column": str(column)})
    assert form.is_valid()
    lines = enumerate(form.data["table"].split("\n"), 1)
    assert {row for row, line in lines if any(map(str.isalnum, line))} <= {
        line.row for line in form.lines
    }


def test_a_withdrawn_adjustment_leaves_no_row_and_is_logged(series, host, host_client, client):
    play_night(series, "Ada")
    scoring.adjust_points(series, host, [("Ada", 5), ("Adda", 9), ("Bo", 2)], "Ours.")
    scoring.adjust_points(series, host, [("Cy", 4)], "Cake.")
    ada, adda, *_ = series.adjustments.all()
    assert f"{URL}{adda.pk}/withdraw/" in host_client.get(URL).text
    assert "Adda +9" in host_client.get(f"{URL}{adda.pk}/withdraw/").text

    host_client.post(f"{URL}{adda.pk}/withdraw/", {"reason": "A slip."})
    assert points_of(series) == {"Ada": 6, "Cy": 4, "Bo": 2}
    assert "Adda" not in ledger_of(series).names.values()
    assert "withdrawn: Adda (+9). The reason: A slip." in client.get("/s/FRIDAY/log/").text
    assert host_client.post(f"{URL}{adda.pk}/withdraw/", {"reason": "Again."}).status_code == 422

    host_client.post(f"{URL}{ada.pk}/withdraw/", {"reason": "Last year's.", "with_others": "on"})
    assert points_of(series) == {"Cy": 4, "Ada": 1}


def test_an_ended_seasons_adjustment_stays(series, host):
    scoring.adjust_points(series, host, [("Ada", 5)], "Ours.")
    seasons.end_season(series, host)
    with pytest.raises(Refused, match="season has ended"):
        scoring.withdraw_points(series, host, series.adjustments.get(), "A slip.")
