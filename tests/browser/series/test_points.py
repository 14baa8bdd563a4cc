from playwright.sync_api import expect

from tests.support.browser import sign_in


def test_a_table_is_previewed_added_and_withdrawn_without_javascript(shared_server, devices):
    path = shared_server.admin().post("/series/new/", {"title": "Net", "mode": "radio"}).path
    page = sign_in(devices.phone(shared_server, java_script_enabled=False))
    page.goto(f"{path}points/")
    page.get_by_label("Names and points").fill("1.\tAda\t9\t76\n2.\tBo\t8\t12,5\n3.\tCy\t2\t4")
    page.get_by_role("button", name="Preview the table").click()
    expect(page.get_by_role("heading", name="0 names ticked")).to_be_visible()
    page.get_by_role("button", name="Column 4").last.click()
    page.get_by_label("Correct the points in row 2").fill("13")
    page.get_by_label("Reason").fill("Our old table.")
    page.get_by_role("button", name="Add these points").click()
    expect(page.get_by_role("row", name="Bo +13")).to_be_visible()
    page.get_by_role("link", name="Withdraw the adjustment").first.click()
    page.get_by_label("Reason").fill("That was last year's.")
    page.get_by_label("Also withdraw the rest").check()
    page.get_by_role("button", name="Withdraw the adjustment").click()
    expect(page.get_by_text("The adjustment is withdrawn.")).to_be_visible()
    expect(page.get_by_role("row")).to_have_count(0)
