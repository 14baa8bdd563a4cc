"""The Spanish and German catalogues are whole, current and compiled."""

import pytest
from babel.messages.catalog import Message

from tools import catalogues
from tools.catalogues import marked_strings


@pytest.fixture(scope="module")
def source():
    return marked_strings()


@pytest.mark.parametrize("language", catalogues.languages())
def test_nothing_is_missing_stale_or_mismatched(source, language):
    assert list(catalogues.faults(language, source)) == []


def test_strings_are_found_in_python_templates_and_scripts(source):
    for sentence in ("Play was stopped.", "Skip to the content", "Copy it by hand"):
        assert sentence in source


def test_a_new_and_a_dropped_string_are_both_faults(source):
    changed = marked_strings()
    changed.add("A sentence that nobody has translated.")
    changed.delete("Skip to the content")
    assert list(catalogues.faults("de", changed)) == [
        "missing: 'A sentence that nobody has translated.'",
        "no longer used: 'Skip to the content'",
    ]


@pytest.mark.parametrize(
    ("german", "matches"),
    [
        ("<b>%(name)s</b> gewinnt.", True),
        ("<b>%(Name)s</b> gewinnt.", False),
        ("<b>Jemand</b> gewinnt.", False),
        ("%(name)s gewinnt.", False),
        ("<b>%(name)s</b> gewinnt zu 100 %.", False),
    ],
)
def test_places_and_markup_must_be_carried_over(german, matches):
    assert catalogues.places_match(Message("<b>%(name)s</b> wins.", german)) == matches
