"""Unmarked words in the source, which finds them in branches that no scene reaches."""

import ast
import re

from django.template.base import Lexer, TokenType

from tests.languages.made_up_language import Readable, english_in
from tests.support.server import ROOT

_APPS = ("accounts", "calls", "outbox", "salvo", "series", "sessions_app")
# These take a sentence for a player or a host.
_SPEAKERS = {"Refused", "ValidationError", "Question", "add_error", "success", "warning", "info"}
_SENTENCE = re.compile(r"\b[A-Z][a-z’]+,? [a-z]{2,}\b|^[A-Z][a-z]+[.!?…]$")
_STRING = r"""(?:"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`)"""
# A comment, or the strings that a marking function or an error takes, or any other string.
_SCRIPT_PARTS = re.compile(rf"//.*|\b(?:n?gettext|Error)\((?:\s*{_STRING},?)+|(?P<text>{_STRING})")


def unmarked_in_template(source):
    source = re.sub(r"{% block \w*(?:class|_url) %}.*?{% endblock %}", "", source)
    kept, closing = [], None
    for token in Lexer(source).tokenize():
        tag = token.contents.split()[0] if token.token_type is TokenType.BLOCK else ""
        if closing:
            closing = None if tag == closing else closing
        elif tag in ("blocktranslate", "blocktrans", "comment"):
            closing = f"end{tag}"
        else:
            kept.append(token.contents if token.token_type is TokenType.TEXT else " ")
    # A partial can hold just the attributes of a tag.
    pieces = [re.sub(r'[\w-]+="[^"]*"', "", piece) for piece in Readable("".join(kept)).pieces]
    return [piece.strip() for piece in pieces if english_in(piece)]


def unmarked_in_script(source):
    code = _SCRIPT_PARTS.finditer(source)
    return [part["text"] for part in code if part["text"] and _SENTENCE.search(part["text"][1:-1])]


def unmarked_in_python(source):
    found = []
    for call in (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)):
        name = ast.unparse(call.func)
        if name.rpartition(".")[2] in _SPEAKERS and "log" not in name.lower():
            given = [*call.args, *(keyword.value for keyword in call.keywords)]
            texts = [ast.unparse(a) for a in given if isinstance(a, ast.Constant | ast.JoinedStr)]
            found += [text for text in texts if _SENTENCE.search(text)]
    return found


def faults(find, files):
    """The admin and the commands stay in English."""
    paths = [file.relative_to(ROOT) for file in files]
    assert paths
    paths = [path for path in paths if not re.search("admin|management|records", str(path))]
    return [f"{path}: {text}" for path in paths for text in find((ROOT / path).read_text())]


def test_templates():
    found = faults(unmarked_in_template, (ROOT / "templates").rglob("*.html"))
    assert not found, "\n".join(found)


def test_scripts():
    files = [f for f in (ROOT / "static" / "js").rglob("*.js") if f.parent.name != "catalogues"]
    found = faults(unmarked_in_script, files)
    assert not found, "\n".join(found)


def test_refusals_and_messages():
    found = faults(unmarked_in_python, [f for app in _APPS for f in (ROOT / app).rglob("*.py")])
    assert not found, "\n".join(found)


def test_each_search_finds_only_what_is_unmarked():
    template = '{% blocktranslate %}Marked{% endblocktranslate %}{% if a %}<b alt="Bare">{{ a }}'
    assert unmarked_in_template(template) == ["Bare"]
    assert unmarked_in_script('say(gettext("It is out", f()), "It is in")') == ['"It is in"']
    assert unmarked_in_python('Refused(_("Too late."))\nRefused("Too soon.")') == ["'Too soon.'"]
