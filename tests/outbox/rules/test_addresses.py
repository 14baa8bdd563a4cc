from ipaddress import ip_address

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outbox.rules import addresses
from outbox.rules.addresses import AddressError, is_public, parse_address

NOT_PUBLIC = """
    127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1 100.100.100.200
    192.0.0.192 168.63.129.16 198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 fe80::1 fc00::1 fec0::1
    fd00:ec2::254 ff02::1 ::ffff:127.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:7f00:1:: 2001::1
    64:ff9b:1::1
""".split()  # noqa: SIM905


@pytest.mark.parametrize("address", NOT_PUBLIC)
def test_these_are_not_public(address):
    assert not is_public(ip_address(address))


@pytest.mark.parametrize(
    "address", ["93.184.216.34", "2606:4700::1", "::ffff:93.184.216.34", "64:ff9b::5db8:d822"]
)
def test_these_are_public(address):
    assert is_public(ip_address(address))


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        *((text, "malformed") for text in ["", "a.example/x", "ftp://a.example/", "https://"]),
        *((f"https://{rest}", "malformed") for rest in ["a b/", "a..example/", "a:99999/", "[x]/"]),
        ("https://a.example/x\r\nHost: b", "malformed"),
        ("https://me:secret@a.example/", "has_password"),
        ("http://a.example/", "not_https"),
        *(
            (f"https://{host}/", "not_public")
            for host in "localhost LOCALHOST. a.localhost 127.1 2130706433 0x7f000001 [::1]".split()  # noqa: SIM905
        ),
    ],
)
def test_an_address_is_refused_with_its_fault(text, fault):
    with pytest.raises(AddressError) as refusal:
        parse_address(text, allow_private=False)
    assert refusal.value.fault == fault


def test_the_setting_lifts_the_rules_on_scheme_and_address_and_no_other():
    assert parse_address("http://10.0.0.5:3000/t/1", allow_private=True).port == 3000
    with pytest.raises(AddressError):
        parse_address("file:///etc/passwd", allow_private=True)


@given(st.text(st.sampled_from("ax0.:/[]@%?#-ü \ud800\0"), max_size=20) | st.text(max_size=20))
def test_any_text_is_an_address_or_a_refusal(rest):
    try:
        url = parse_address(f"https://{rest}", allow_private=False)
    except AddressError:
        return
    assert "…" in addresses.ends_of_address(str(url))


def test_a_short_secret_shows_less_of_its_end():
    assert (
        addresses.ends_of_address("https://a.example/api/webhooks/1/secret-x7Qk")
        == "a.example/…x7Qk"
    )
    assert [addresses.end_of_secret(key) for key in ("", "ab", "abcdef")] == ["…", "…", "…ef"]


def test_a_server_name_that_is_the_whole_address_is_a_secret_too():
    assert addresses.ends_of_address("https://k3x9q7w2m5z8.bots.example/") == "…m5z8.bots.example"
