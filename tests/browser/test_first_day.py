"""The main job from end to end: a real server and worker, an engine on loopback, and Chromium."""

import re

from playwright.sync_api import expect

from tests.support.cast import PASSWORD
from tests.support.engines import SearXNG
from tests.support.server import wait_for_jobs
from tests.support.web import article

SUBJECTS = {
    "sourdough": [
        "Feed the sourdough starter with flour and water, and the wild yeast will raise the dough.",
        "Knead the dough until the gluten is strong, then let the sourdough loaf proof overnight.",
        "Bake the sourdough loaf in a hot oven with steam, for a crisp crust and an open crumb.",
        "Rye flour makes a sticky dough and a dense loaf, and its starter ferments fast.",
        "Shape the dough, score the loaf and bake the bread until the crust is dark.",
        "A wet dough gives bread an open crumb, if the starter is lively and the flour is strong.",
    ],
    "telescope": [
        "A reflector telescope gathers starlight with a mirror for the eyepiece.",
        "The aperture of a telescope decides how faint a galaxy or nebula the eyepiece shows.",
        "An equatorial mount turns the telescope with the sky, so stars stay in the eyepiece.",
        "Collimate the mirror of the reflector before observing planets in a dark sky.",
        "A short eyepiece magnifies planets, and a long one frames a nebula or a galaxy.",
        "Under a dark night sky, a small aperture telescope on a steady mount shows many stars.",
    ],
}


def publish(site, engine):
    def result(path, title, text):
        return site.add(path, article(title, text)), title, text

    ranks = range(1, 11)
    flats = [
        result(f"/flat/{rank}", f"Rental listings {rank}", f"Agency number {rank}.")
        for rank in ranks
    ]
    engine.load("apartments", flats)
    engine.load("penguins", [result("/penguins", "Penguins", "Birds that swim.")])
    for subject, sentences in SUBJECTS.items():
        parts = [
            result(f"/{subject}/{number}", f"{subject.title()}, part {number}", f"{sentence} " * 3)
            for number, sentence in enumerate(sentences, 1)
        ]
        engine.load(subject, parts)


def register(page, link, name):
    page.goto(link)
    page.get_by_label("Your name", exact=True).fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    page.get_by_label("With my name").check()


def search(page, query):
    page.goto("/")
    page.get_by_role("combobox", name="Search").fill(query)
    page.keyboard.press("Enter")
    page.wait_for_selector(".ending", state="attached")


def open_result(page, site, title):
    page.get_by_role("link", name=title).click()
    page.wait_for_url(f"{site.url}/**")


def test_the_first_day(server, browser, site):
    with SearXNG() as engine:
        publish(site, engine)
        server.env["KITH_ENGINES"] = engine.setting
        server.start()
        ada, ben = (browser.new_context(base_url=server.url).new_page() for _ in range(2))
        complaints = []
        ben.on("pageerror", lambda error: complaints.append(error))
        ben.on("console", lambda line: "Content Security" in line.text and complaints.append(line))

        # Ada sets Kith up and invites Ben.
        register(ada, re.search(r"http\S+/setup/\S+", server.output)[0], "ada")
        ada.get_by_label("Your community").fill("The Lab")
        ada.get_by_role("button", name="Create my community").click()
        ada.get_by_role("link", name="Make an invitation link").click()
        ada.get_by_role("button", name="Make a link for everyone").click()
        register(ben, ada.get_by_label("Invitation link").input_value(), "ben")
        ben.get_by_role("button", name="Join").click()
        ben.wait_for_url("/welcome/")

        # She opens the eighth result. He hears of it at once, and next time finds it on top.
        search(ben, "apartments")
        ben.wait_for_selector(".news[data-connected]", state="attached")
        place = ben.locator(".web .result").first.bounding_box()
        search(ada, "apartments")
        open_result(ada, site, "Rental listings 8")
        expect(ben.get_by_text("1 new from colleagues")).to_be_visible()
        assert ben.locator(".web .result").first.bounding_box() == place
        ben.get_by_text("1 new from colleagues").click()
        expect(ben.locator(".news .result")).to_contain_text("Rental listings 8")

        def ben_sees_it_on_top():
            search(ben, "apartments")
            expect(ben.locator(".result").first).to_contain_text("Rental listings 8")
            expect(ben.locator(".result").first).to_contain_text("Found by ada")
            expect(ben.get_by_role("link", name="Ask ada")).to_be_visible()

        ben_sees_it_on_top()

        # Another community sees none of that, and a private search teaches nothing.
        server.enrol("elsewhere", oz="named")
        oz = server.sign_in(browser, "oz")
        search(oz, "apartments")
        expect(oz.locator(".result").first).to_contain_text("Rental listings 1")
        expect(oz.locator("main")).not_to_contain_text("ada")
        ada.goto("/")
        ada.get_by_label("Private").check()
        ada.get_by_role("combobox", name="Search").fill("penguins")
        ada.keyboard.press("Enter")
        open_result(ada, site, "Penguins")
        assert not any(b"enguin" in file.read_bytes() for file in server.folder.glob("kith.sq*"))

        # A dozen pages on two subjects become two interests, on a page that is already open.
        interests = ada.context.new_page()
        interests.goto("/interests/")
        for subject in SUBJECTS:
            search(ada, subject)
            for number in range(1, 7):
                open_result(ada, site, f"{subject.title()}, part {number}")
                ada.go_back()
        api = server.api("ada")
        wait_for_jobs(api)
        formed = api.get("/interests").json()
        assert len(formed) == 2
        for interest in formed:
            expect(interests.get_by_role("link", name=interest["label"]).first).to_be_visible()

        # All of it survives kill -9, and the open page finds its way back.
        search(ben, "penguins")
        expect(ben.locator(".promoted")).to_have_count(0)
        server.kill()
        server.start()
        search(ada, "penguins")
        open_result(ada, site, "Penguins")
        expect(ben.get_by_text("1 new from colleagues")).to_be_visible(timeout=45_000)
        ben_sees_it_on_top()
        wait_for_jobs(api)
        assert "/penguins" in site.paths
        assert {one["id"] for one in api.get("/interests").json()} == {one["id"] for one in formed}
        assert complaints == []
        assert not re.search("apartments|penguins|ERROR", server.output)
