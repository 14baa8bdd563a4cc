from django.template import Context, Template
from django.utils import translation


def test_a_remembered_sentence_follows_the_language():
    # Django's own catalogue has these words.
    template = Template('{% translate "Monday" %}')
    for language, word in [("en", "Monday"), ("de", "Montag"), ("es", "lunes")] * 2:
        with translation.override(language):
            assert template.render(Context()) == word


def test_a_remembered_address_follows_its_arguments():
    template = Template("{% url 'calls:fleet' code seed %}")
    for code, seed in [("ABCD", 1), ("ABCD", 2), ("WXYZ", 2), ("ABCD", 1)]:
        assert template.render(Context({"code": code, "seed": seed})) == f"/g/{code}/fleets/{seed}/"


def test_tags_that_take_or_set_variables_are_never_remembered():
    template = Template(
        "{% translate word %} {% translate 'May' as month %}{{ month }} "
        "{% url 'sessions:rules' as rules %}{{ rules }} {% url 'sessions:board' code=word %}"
    )
    for word in ("ONE", "TWO"):
        assert template.render(Context({"word": word})) == f"{word} May /rules/ /g/{word}/board/"
