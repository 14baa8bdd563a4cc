import pytest

from common.addresses import absolute_url, is_local_only, is_this_computer_only


def test_links_use_the_public_url_or_else_the_request(rf, settings):
    settings.PUBLIC_URL = ""
    assert absolute_url(rf.get("/x/"), "/g/AB/") == "http://testserver/g/AB/"
    settings.PUBLIC_URL = "https://play.example.org/"
    assert absolute_url(rf.get("/x/"), "/g/AB/") == "https://play.example.org/g/AB/"


@pytest.mark.parametrize(
    ("host", "reach"),
    [
        *((host, "computer") for host in ["localhost:8000", "127.0.0.1", "[::1]", "a.localhost"]),
        *((host, "network") for host in ["192.168.1.4:80", "10.0.0.1", "100.64.0.9", "[fd00::1]"]),
        *((host, "network") for host in ["shack", "Shack.LOCAL.", "pi.home.arpa", "fritz.box"]),
        *((host, "world") for host in ["example.org", "local.example.org", "club.milan"]),
        *((host, "world") for host in ["93.184.216.34", "[2600::1]:8443"]),
    ],
)
def test_how_far_an_address_reaches(host, reach):
    url = f"http://{host}/g/AB/"
    assert is_local_only(url) == (reach != "world")
    assert is_this_computer_only(url) == (reach == "computer")
