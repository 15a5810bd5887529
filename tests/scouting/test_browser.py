import re

from playwright.sync_api import expect

from tests.support.server import wait_for_jobs, wait_until


def test_finds_arrive_live_and_are_saved_and_dismissed_in_place(server, browser, web):
    unread = web.pages("bees", 3)
    server.enrol(ada="named")
    server.start()
    api = server.api("ada")
    api.post("/visits", json=[{"url": url} for url in web.pages("bees", 6, links=unread)])
    wait_for_jobs(api)
    page = server.sign_in(browser, "ada")
    page.wait_for_selector(".feed [data-connected]", state="attached")

    api.post(f"/interests/{api.get('/interests').json()[0]['id']}/scout")
    page.get_by_role("link", name="3 new").click()

    finds = page.locator(".feed .result")
    expect(finds).to_have_count(3)
    place = finds.last.bounding_box()
    finds.nth(0).get_by_role("button", name="Save").click()
    finds.nth(1).get_by_role("button", name="Dismiss").click()
    expect(finds.nth(0)).to_contain_text("Saved")
    expect(finds.nth(1)).to_contain_text("Dismissed")
    assert finds.last.bounding_box() == place
    page.reload()
    expect(finds).to_have_count(1)
    expect(page.get_by_role("link", name="new")).to_have_count(0)


def test_the_demo_has_a_feed(server, browser):
    server.start("demo")
    password = wait_until(lambda: re.search(r"the password (\S+)", server.output))[1]
    page = server.sign_in(browser, "visitor", password)

    def reasons():
        page.goto("/")
        return " ".join(page.locator(".feed .reason").all_inner_texts())

    for how in "From Asyncio manual", "By links from", "From readers like you":
        wait_until(lambda how=how: how in reasons(), seconds=120)
