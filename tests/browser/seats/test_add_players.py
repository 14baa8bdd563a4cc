from playwright.sync_api import expect

from tests.support.browser import sign_in


def test_a_file_goes_from_upload_to_private_links_without_javascript(shared_server, devices):
    dashboard = shared_server.admin().post("/organize/new/", {"title": "Net", "mode": "radio"}).path
    page = sign_in(devices.phone(shared_server, java_script_enabled=False))
    page.goto(f"{dashboard}add/")
    content = 'Call sign;Name\r\nK1A;"An""n"\r\nK2B;ann\r\nK3C;~~Cy~~\r\n'.encode("utf-16")
    page.set_input_files(
        "[name=file]", {"name": "n.csv", "mimeType": "text/csv", "buffer": content}
    )
    page.get_by_role("button", name="Preview the file").click()
    expect(page.get_by_role("button", pressed=True)).to_contain_text("Call sign")
    page.get_by_role("button", name="Name An").click()
    page.get_by_role("checkbox", name="Cy").check()
    page.get_by_label("Correct the name in row 3").fill("Zoë")
    page.get_by_label("Correct the name in row 3").press("Enter")
    expect(page.get_by_role("heading", name="3 names ticked")).to_be_visible()
    page.get_by_role("button", name="Add the ticked names").click()
    expect(page.get_by_role("heading", name="Private links")).to_be_visible()
    expect(page.get_by_text('Added An"n, Zoë and Cy.')).to_be_visible()


def test_the_count_follows_the_ticks(shared_server, devices):
    dashboard = shared_server.admin().post("/organize/new/", {"title": "Net", "mode": "radio"}).path
    page = sign_in(devices.phone(shared_server))
    page.goto(f"{dashboard}add/")
    page.get_by_label("Names", exact=True).fill("Ann\nBo")
    page.get_by_role("button", name="Preview the list").click()
    page.get_by_role("checkbox", name="Bo").uncheck()
    expect(page.get_by_role("heading", name="1 name ticked")).to_be_visible()
