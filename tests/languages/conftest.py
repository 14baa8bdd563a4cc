import pytest

from tests.languages import made_up_language
from tests.privacy.conftest import _few_time_zones, _no_template_contexts, still_clock  # noqa: F401


@pytest.fixture
def made_up(settings, monkeypatch):
    made_up_language.install(settings, monkeypatch)
