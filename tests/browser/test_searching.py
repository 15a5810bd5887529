import threading

import pytest
from playwright.sync_api import expect

from tests.support.engines import SearXNG
from tests.support.server import Server
from tests.support.web import Site, article, json_reply


@pytest.fixture(scope="module")
def portal(tmp_path_factory):
    folder = tmp_path_factory.mktemp("searching") / "data"
    with Server(folder) as server, SearXNG(page_size=30) as engine, Site() as slow, Site() as web:
        titles = {f"/{rank}": f"Page {rank}" for rank in range(1, 31)}
        pages = [(web.add(path, article(title, "Text.")), title) for path, title in titles.items()]
        engine.load(None, pages)
        server.web, server.slow_may_answer = web, threading.Event()

        def answer(request):
            if "late" in request.query["q"]:
                server.slow_may_answer.wait(30)
                return json_reply({"results": [{"url": f"{web.url}/late", "title": "Late page"}]})
            return json_reply({"results": []})

        slow.add("/search", answer)
        server.env["KITH_ENGINES"] = f"searxng={engine.url},searxng={slow.url}"
        server.enrol(ada="named", ben="named")
        server.start()
        yield server


@pytest.fixture
def page(portal, browser):
    return portal.sign_in(browser, "ada")


def history(portal):
    return [item["url"] for item in portal.api("ada").get("/history").json()["items"]]


def test_the_page_is_usable_before_the_last_engine_answers_and_nothing_moves(portal, page):
    portal.api("ben").post("/shares", json={"url": f"{portal.web.url}/x", "title": "Late trains"})

    page.goto("/search?q=late+trains", wait_until="commit")
    expect(page.locator(".promoted")).to_contain_text("Late trains")
    expect(page.get_by_role("link", name="Page 30")).to_be_attached()
    expect(page.get_by_role("link", name="Late page")).to_have_count(0)
    place = page.get_by_role("link", name="Page 2", exact=True).bounding_box()
    portal.slow_may_answer.set()

    expect(page.locator(".result").last).to_contain_text("Late page")
    assert page.get_by_role("link", name="Page 2", exact=True).bounding_box() == place


def test_searching_and_opening_need_no_javascript(portal, browser):
    page = portal.sign_in(browser, "ada", java_script_enabled=False)
    page.fill("[name=q]", "plain")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Page 3", exact=True).click()

    page.wait_for_url(f"{portal.web.url}/3")
    assert page.url in history(portal)


def test_a_link_copies_as_its_real_address_and_a_middle_click_counts(portal, page):
    page.goto("/search?q=copying")
    link = page.get_by_role("link", name="Page 4", exact=True)

    link.click(button="right")
    assert link.get_attribute("href") == f"{portal.web.url}/4"
    assert f"{portal.web.url}/4" not in history(portal)

    with page.context.expect_page() as tab:
        link.click(button="middle")
    tab.value.wait_for_url(f"{portal.web.url}/4")
    assert f"{portal.web.url}/4" in history(portal)


def test_the_keys_work_and_back_returns_to_the_same_results_and_place(portal, page):
    page.goto("/search?q=keys")
    before = page.locator(".result h3").all_inner_texts()
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    page.keyboard.press("/")
    expect(page.get_by_role("combobox", name="Search")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.get_by_role("combobox", name="Search")).to_have_value("keys")

    for key in "j" * 21 + "k":
        page.keyboard.press(key)
    place = page.evaluate("scrollY")
    page.keyboard.press("Enter")
    page.wait_for_url(f"{portal.web.url}/20")
    page.go_back()

    assert f"{portal.web.url}/20" in history(portal)
    assert page.locator(".result h3").all_inner_texts() == before
    assert page.evaluate("scrollY") == place > 0


def test_suggestions_come_as_one_types_unless_the_search_is_private(page):
    page.goto("/search?q=suggested+words")
    page.goto("/")
    asked = []
    page.on("request", lambda request: "/suggest" in request.url and asked.append(request.url))
    box = page.get_by_role("combobox", name="Search")

    page.get_by_label("Private").check()
    box.fill("secret")
    page.get_by_label("Private").uncheck()
    box.fill("!p secret")
    expect(page.get_by_text("Kith keeps nothing")).to_be_visible()
    box.fill("sugg")
    expect(page.get_by_role("option")).to_have_text("suggested words")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")

    page.wait_for_url("/search?q=suggested+words")
    assert not any("secret" in url for url in asked)


def test_a_bang_typed_in_the_box_gets_past_the_content_security_policy(portal, page):
    page.goto("/settings/search/")
    page.get_by_label("Name", exact=True).fill("!local")
    page.get_by_label("Address", exact=True).fill(f"{portal.web.url}/1?s=%s")
    page.get_by_role("button", name="Add a bang").click()
    page.wait_for_selector("code:text('!local')")

    page.get_by_role("combobox", name="Search").fill("!LOCAL a b")
    page.keyboard.press("Enter")

    page.wait_for_url(f"{portal.web.url}/1?s=a%20b")


def test_a_question_arrives_live_and_a_live_notice_can_be_dismissed(portal, page, browser):
    ben = portal.sign_in(browser, "ben")
    page.wait_for_selector(".notices[data-connected]", state="attached")

    ben.goto("/c/lab/people/")
    ben.get_by_role("link", name="Ask ada").click()
    ben.get_by_label("Your question").fill("Where is the key?")
    ben.get_by_role("button", name="Send").click()
    expect(page.locator(".notices")).to_contain_text("ben has a question for you")

    portal.run("reset-password", "ada")
    page.locator(".notices form", has_text="password-reset").get_by_role("button").click()
    expect(page.locator(".notices")).not_to_contain_text("password-reset")
    assert page.url == f"{portal.url}/"
