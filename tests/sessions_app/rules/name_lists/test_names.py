import json

import pytest

from sessions_app.rules.name_lists.lines import Doubt
from tests.sessions_app.rules.name_lists.reading import (
    DATA,
    NAMES,
    TABLE,
    lines_of,
    problem_with,
    ticked,
)

EXAMPLES = json.loads((DATA / "typed-input.json").read_bytes())


@pytest.mark.parametrize("example", EXAMPLES["lists"], ids=lambda example: example["text"][:30])
def test_examples(example):
    assert ticked(example["text"]) == example["ticked"]
    doubted = {line.text for line in lines_of(example["text"]) if line.doubt}
    assert doubted >= set(example.get("shown_unticked", []))


@pytest.mark.parametrize(
    "text",
    [
        "K1ABC\nZoë\nNight Owl",
        "\n  K1ABC \r\n\r\nZoe\u0308\rNight\u00a0 Owl\n\n",
        "K1ABC, Zoë, Night Owl",
        "K1ABC; Zoë; Night Owl;",
        "K1ABC\tZoë\tNight Owl",
        "Players: K1ABC, Zoë and Night Owl",
        "K1ABC,\nZoë,\nNight Owl",
        "- K1ABC\n* Zoë\n•\tNight Owl",
        "1. K1ABC\n2) Zoë\n10. Night Owl",
        "1 K1ABC\n2 Zoë\n3 Night Owl",
        "1.\tK1ABC\n2.\tZoë\n3.\tNight Owl",
        "Tonight's players:\nK1ABC\nZoë\nNight Owl",
        "Tuesday net sign-ups\n\nK1ABC\nZoë\nNight Owl\nTotal: 3",
        "Players\nCall sign\nK1ABC\nZoë\nNight Owl",
        "```\nName,\nK1ABC,\nZoë,\nNight Owl,\n```",
        TABLE,
        TABLE.replace(",", ";"),
        TABLE.replace(",", "\t"),
        "sep=;\n" + TABLE.replace(",", ";"),
        "Tuesday net, week 4\n,,\n" + TABLE + ",,\n,,\n",
        "Players\n" + TABLE,
        "1,K1ABC,a@example.org,yes\n2,Zoë,z@example.org,no\n3,Night Owl,,yes",
        "Name;Fee\nK1ABC;1,50\nZoë;2,00\nName;Fee\nNight Owl;0,50\nTotal;4,00",
        "Name,Radio name\nAnn,K1ABC\nBea,Zoë\nCy,Night Owl",
        "Timestamp,What is your nickname?\n1/2/26,K1ABC\n1/2/26,Zoë\n1/2/26,Night Owl",
        'Name,Notes\nK1ABC,"two\nlines, ""quoted"""\n"Zoë",\n="Night Owl",',
        "| No | Name |\n|---|:--|\n| 1 | K1ABC |\n| 2 | Zoë |\n| 3 | Night Owl |",
        "1.K1ABC\n2.Zoë\n3.Night Owl\n4.\n5. ____\n6. (open)",
        "1 K1ABC\n2 Zoë\n3 Night Owl\n4\n5",
        "1,K1ABC\n2,Zoë\n3,Night Owl\n4,\n5,\n6,\n7,",
        "Teilnehmerliste\nK1ABC (confirmed!)\nZoë - CONFIRMED ✅\nNight Owl\nThanks, all!",
        "Hi all, here is who is playing\nK1ABC\nZoë\nNight Owl\n\nReserve players\nDi",
        "K1ABC <k@example.org>, Zoë <z@example.org>, Night Owl",
        "Yes (3)\nK1ABC\nZoë\nNight Owl\n\nNo (1)\nDi",
        "✅ Going (3)\nK1ABC\nZoë\nNight Owl\n❌ Not going (1 vote)\nDi",
        "Joueurs :\n- K1ABC\n- Zoë\n- Night Owl\nRemplaçants :\n- Di",
        "１．K1ABC\n２、Zoë\n③ Night Owl",
        "19:01 K1ABC\n[19:02:30] Zoë\n7:03 PM Night Owl",
        "Friday net - Players\nK1ABC\nZoë\nNight Owl",
        "Name,Call sign\nK1ABC,\nZoë,\nNight Owl,",
        "#1 K1ABC\n#2 Zoë\n#3 Night Owl",
        "1 - K1ABC\n2 - Zoë\n3 - Night Owl\n4 -",
        "1\ufe0f\u20e3 K1ABC\n2\ufe0f\u20e3 Zoë\n3\ufe0f\u20e3 Night Owl",
        "1. K1ABC 2. Zoë 3. Night Owl",
        "-K1ABC\n-Zoë\n-Night Owl",
        "- [x] K1ABC\n- [ ] Zoë\n✅ Night Owl",
        "K1ABC\n\nZoë\n\nNight Owl",
        "**K1ABC** ✔\ufe0f\n*Zoë* [confirmed] ✅\n`Night Owl` confirmed",
        "K1ABC (Host, me)\nZoë (Guest)\nNight Owl - paid",
        "1. K1ABC - confirmed\n2. Zoë - confirmed\n3. Night Owl\n4. Di - maybe",
        "[LIST=1][*][USER=12]@K1ABC[/USER][*][color=#f00]Zoë[/color][*]Night Owl[/LIST]",
        '<ul>\n<li>K1ABC</li>\n<li><a href="/">Zo&euml;</a></li>\n<li>Night&nbsp;Owl</li>\n</ul>',
        "1. [K1ABC](https://example.org/u/1)\n2. @Zoë\n3. @Night Owl",
        "@K1ABC, @Zoë and @Night Owl",
        "@K1ABC @Zoë\n@Night Owl",
        "Who is in for Friday\n1. K1ABC\n2. Zoë\n3. Night Owl\n\nSee you",
        "## Players (3/8)\nK1ABC\nZoë\nNight Owl\n\n**Waiting list**\nDi\nEd",
        "Subs:\nDi\nPlaying:\nK1ABC\nZoë\nNight Owl\nOut:\nEd",
        "Players: K1ABC, Zoë, Night Owl\nReserves: Di, Ed",
        "Spieler:\nK1ABC\nZoë\nNight Owl\nErsatz:\nDi",
        "K1ABC\n[s]Di[/s]\nZoë\nE\u0336d\u0336\nNight Owl\nFlo ❌\nGus (reserve)\n~Hal~",
        "1. K1ABC\n2. ~~Di~~ Zoë\n~~3. Ed~~ (ill)\n4. Night Owl",
        "K1ABC – Ann – Leeds\nZoë – Bea\nNight Owl",
        "K1ABC    Leeds\nZoë      Köln\nNight Owl  York",
        "Name,Status\nK1ABC,in\nDi,withdrawn\nZoë,in\nNight Owl,\nEd,Waitlist",
        "Name,Call sign\nAnn,K1ABC\nBea,Zoë\nCy,Night Owl",
        "Név;Belépés\nK1ABC;19:00\nZoë;19:02\nNight Owl;19:05",
        "Meeting Name,Display Name,Duration\nNet,K1ABC,5 mins\nNet,Zoë,9 mins\nNet,Night Owl,1 min",
        "1. Summary\nMeeting title\tNet\nAttended participants\t3\n\n2. Participants\n"
        "Name\tFirst Join\tRole\nK1ABC\t1/2/26, 7:00 PM\tOrganizer\n"
        "Zoë (Unverified)\t1/2/26, 7:01 PM\tPresenter\nNight Owl\t1/2/26, 7:02 PM\tPresenter\n\n"
        "3. In-Meeting Activities\nName\tJoin Time\nK1ABC\t1/2/26, 7:00 PM",
        "<adif_ver:5>3.1.4<eoh>\n<call:5>K1ABC<eor><CALL:3>Zoë<eor>\n<Call:9:S>Night Owl\n<eor>",
        "<CALL:5>K1ABC<EOR>\n<CALL:4>Zoë<QTH:5>Köln<EOR><NAME:5>Jörg<CALL:9>Night Owl<EOR>",
        "One\n<EOH>\n<CALL:5>K1ABC<EOR>\nTwo\n<EOH>\n<CALL:3>Zoë<EOR><CALL:9>Night Owl",
        "<RST:40>59<CALL:5>K1ABC<EOR><QTH:1>A<QTH:1>B<CALL:3>Zoë // new\n<CALL:9>Night Owl<EOR>",
        "!!Order!!,Call,Name,Exch1,\n# Friday net\nK1ABC,Ann,CT\nZoë,Bea,NY\nNight Owl,Cy,",
        "K1ABC\nZoë\nNight Owl\nCheers, Hank",
        "K1ABC\nZoë\nNight Owl\nKind regards,\nHank",
        "K1ABC, Zoë, Night Owl\nCheers, Hank",
        "K1ABC, Zoë, Night Owl\n73, Hank",
        "Player 1,Player 2\nK1ABC,Zoë\nNight Owl,",
        "Team,Name 1,Name 2\nReds,K1ABC,Zoë\nBlues,,Night Owl",
        "K1ABC\nZoë\nDi and Ed\nNight  Owl\nFlo & Gus",
        'Name,Are you playing?\nK1ABC,Yes\nDi,No\nZoë,yes\nEd,"No, sorry"\nNight Owl,Yes',
        "Attendee Status,Name\nAttending,K1ABC\nNot Attending,Di\nAttending,Zoë\nRefunded,Ed\n"
        "Checked In,Night Owl",
        "Name,Coming?\nK1ABC,Yep\nDi,I can't\nZoë,I'll be there\nEd,Sadly not\nNight Owl,✓",
        "Name,Status\nK1ABC,approved\nDi,denied\nZoë,approved\nEd,pending\nNight Owl,approved",
        "Name,Status\nK1ABC,Member\nZoë,Visitor\nNight Owl,Member",
        "Player One,Player Two\nK1ABC,Zoë\nNight Owl,",
        "Team A\tTeam B\nK1ABC\tZoë\nNight Owl",
        "K1ABC\nZoë\nDi AND Ed\nFlo&Gus\nHal or Ida\nNight Owl\nMany thanks, Hank",
        "K1ABC\nZoë\nNight Owl\nBest, Hank",
        "K1ABC\nZoë\nNight Owl\n73 Hank",
        "K1ABC, Zoë and Night Owl.",
        "!!ORDER!!;Call;Name\nK1ABC;Ann\nZoë;Bea\nNight Owl;Cy",
        "Name;Bist du dabei?;Neu?\nK1ABC;Ja;Nein\nDi;Nein;Ja\nZoë;Ja;Nein\nNight Owl;Ja;Ja",
    ],
)
def test_lists_as_people_write_them_give_the_same_names(text):
    assert ticked(text) == NAMES


@pytest.mark.parametrize("widths", [(4, 4, 4), (5, 5, 2), (4, 5, 3), (6, 5, 1), (3, 4, 5)])
@pytest.mark.parametrize("line_end", ["\n", ",\n"])
@pytest.mark.parametrize("last", [", ", " and ", ", and "])
def test_names_with_commas_that_wrap_over_lines_are_all_ticked(widths, line_end, last):
    names = ["Ada", "Bo", "Cy", "K1A", "Ed", "Flo", "Gus", "W2B", "Ida", "Jo", "Kit", "Lu"]
    rest = iter(names)
    text = line_end.join(", ".join(next(rest) for _ in range(width)) for width in widths)
    assert ticked(text.replace(", Lu", f"{last}Lu")) == names


@pytest.mark.parametrize(
    "text", ["Ada  Lovelace", "Ada  Lovelace\nBo  Peep", "Ada  Lovelace - Hull"]
)
def test_two_spaces_do_not_cut_a_name(text):
    assert ticked(text)[0] == "Ada Lovelace"


@pytest.mark.parametrize(
    "pair",
    ["Ed/Flo", "K1ABC/W2BBB", "Smith, Jo", "Ed,Flo", "Ed; Flo", "Ed mit Flo", "Ed con Flo"],
)
def test_a_line_that_may_be_two_players_is_kept_as_typed_and_unticked(pair):
    lines = [(line.text, line.doubt) for line in lines_of(f"Ann\n{pair}\nCy")]
    assert lines == [("Ann", None), (pair, Doubt.SEVERAL), ("Cy", None)]


def test_a_comma_is_part_of_a_name_in_a_spreadsheets_only_column():
    assert ticked("Name\nAnn\nSmith, Jo\nCy") == ["Ann", "Smith, Jo", "Cy"]


@pytest.mark.parametrize("gap", [" ", ", ", "\n", ",\n"])
@pytest.mark.parametrize(
    "sign_off",
    [
        *["LG", "VG", "Mit freundlichen Grüßen", "Vielen Dank", "Bis bald", "Viel Spaß", "vy 73"],
        *["Un fuerte abrazo", "Muchas gracias", "Besos", "Atentamente", "Hasta luego", "Nos vemos"],
    ],
)
def test_a_sign_off_and_its_signature_are_unticked(sign_off, gap):
    assert ticked("\n".join([*NAMES, f"{sign_off}{gap}Hank"])) == NAMES


def test_a_name_that_a_line_break_has_cut_is_unticked():
    text = "Hi all,\nAda Lee, Bo Fox, Cy Orr, Di\nRoss, Ed Wood, Flo Day, Gus Poe"
    assert [line.text for line in lines_of(text) if line.doubt] == ["Hi all", "Di", "Ross"]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "names",
    [
        ["Nick", "Ann", "Call", "No Name"],
        ["Battleship Bob", "Ada", "Nimi", "Player", "Cy"],
        ["73", "007", "462.5625"],
        ['"Ace" Bob', "Ann", "Bob @ St.Louis", "[GB] Cy", "Sub", "J. Smith", "Ed Jr."],
        ["2 Fast", "-Dash-", "=SUM(1)", "Total Eclipse"],
        ["Ann", "K1ABC - Bea", "Jean-Luc", "K1ABC Cy"],
        ["K1ABC/P", "EA8/DL1ABC/M", "Bo W1AW/4", "Ann (she/her)", "VG3ABC", "Dank Dave"],
        ["山田", "Иван"],
    ],
)
def test_odd_names_are_kept_as_typed(names, gap):
    assert ticked(gap.join(names)) == names


@pytest.mark.parametrize(
    ("text", "doubts"),
    [
        ("Sign-up sheet\nName\nAnn\nTotal: 1", {1: "title", 2: "heading", 4: "remark"}),
        ("Email,Name,Town", {1: "heading"}),
        ("Player 1,Player 2", {1: "heading"}),
        ("Ada and Bo", {1: "several"}),
        ("[list]\n1. Ada\n2.", {1: "empty", 3: "empty"}),
        ("<CALL:3>K1A<EOR><BAND:3>40m<EOR>", {0: "heading", 2: "no_name"}),
        ("Name,Coming?\nAda,No\nBo,Maybe", {1: "heading", 2: "withdrawn", 3: "reserve"}),
        ("Name,Town\nAnn,Leeds\n,York", {1: "heading", 3: "no_name"}),
        ("Name,Town\nAnn,Leeds\nBo,Hull\nLee, Jo,York", {1: "heading", 4: "slipped"}),
        ('Al\n"Ann\nBea\nCy', {2: "garbled"}),
        ('Al\n"Ann\nBea"\nCy', {2: "garbled"}),
        ("Ann\nBea\n\nPrinted by the club secretary", {4: "remark"}),
        ("Ann\n#N/A\nZo\ufffd", {2: "garbled", 3: "garbled"}),
        ("Ann\n~~Bo~~\nReserves\nCy", {2: "withdrawn", 3: "heading", 4: "reserve"}),
    ],
)
def test_a_doubt_has_its_row_and_reason(text, doubts):
    assert {line.row: line.doubt.name.lower() for line in lines_of(text) if line.doubt} == doubts


def test_a_full_roster_is_read_and_one_more_is_refused():
    names = [f"Op {number}" for number in range(9001)]
    assert ticked("\n".join(["Name", *names[:9000]])) == names[:9000]
    for separator in ("\n", ","):
        assert problem_with(separator.join(names)) == "too_many_names"
