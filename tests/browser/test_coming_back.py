"""Pages that a browser comes back to."""


def test_back_keeps_the_language_that_was_chosen_last(devices, shared_server):
    page = devices.phone(shared_server)
    for address, language in (("/rules/", "Español"), ("/", "Deutsch")):
        page.goto(address)
        with page.expect_navigation():
            page.get_by_role("link", name=language).click()
    while "/rules/" not in page.url:
        page.go_back()
    assert page.get_attribute("html", "lang") == "de"
