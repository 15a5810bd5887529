"""The extension as a member gets it: downloaded from a real server, and run in Chromium."""

import io
import json
import shutil
from urllib.parse import quote
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.cast import PASSWORD
from tests.support.server import Server, wait_until
from tests.support.web import Reply, Site, article

PROSE = "Bees keep the middle of their hive warm all winter by shivering together. " * 5
READING_TIME = 2000


class Browser:
    """Ada's Chromium, with the extension installed and connected."""

    def __init__(self, playwright, server, folder):
        self.server = server
        self.api = server.api("ada")
        self.folder = folder
        self.playwright = playwright
        self.sent = []
        self.launch()
        page = self.context.new_page()
        page.goto("/accounts/login/")
        page.fill("[name=login]", "ada")
        page.fill("[name=password]", PASSWORD)
        with page.expect_navigation():
            page.keyboard.press("Enter")
        ZipFile(
            io.BytesIO(page.request.get("/history/extension/kith-chrome.zip").body())
        ).extractall(folder / "extension")
        self.context.close()
        # Stands for saying yes to the browser's own question, which no test can press.
        manifest = json.loads((folder / "extension/manifest.json").read_text())
        manifest["host_permissions"] += manifest.pop("optional_host_permissions")
        (folder / "extension/manifest.json").write_text(json.dumps(manifest))

        self.launch(f"--load-extension={folder / 'extension'}")
        self.worker = self.until(lambda: self.context.service_workers)[0]
        [opened] = self.until(lambda: [p for p in self.context.pages if "/extension/" in p.url])
        opened.get_by_role("button", name="Connect this browser").click()
        expect(opened.get_by_text("This browser is connected")).to_be_visible()
        self.context.on("request", self._note)

    def launch(self, *arguments):
        path = shutil.which("chromium") or shutil.which("chromium-browser")
        if not path:
            pytest.skip("Browser tests need Chromium on the PATH.")
        loopback_only = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.*"
        self.context = self.playwright.chromium.launch_persistent_context(
            self.folder / "profile",
            executable_path=path,
            base_url=self.server.url,
            args=[loopback_only, *arguments],
            ignore_default_args=["--disable-extensions"],
        )

    def until(self, condition):
        """Playwright hears of events only while it is being called."""
        return wait_until(lambda: self.context.cookies() and condition(), 20)

    def visit(self, url):
        page = self.context.new_page()
        page.goto(url)
        page.bring_to_front()
        return page

    def open_own(self, name):
        """One of the extension's pages, behind the tab that is in front, as a popup would be."""
        with self.context.expect_page() as opened:
            self.worker.evaluate("url => chrome.tabs.create({url, active: false})", name)
        return opened.value

    def press(self, label, reply):
        popup = self.open_own("popup.html")
        popup.get_by_role("button", name=label).click()
        expect(popup.locator("main")).to_contain_text(reply)
        return popup

    def choose(self, mode, listed="", never=""):
        options = self.open_own("options.html")
        expect(options.locator("#who")).to_contain_text("as ada")
        options.check(f"[value={mode}]")
        if listed:
            options.fill("#listedSites", listed)
        options.fill("#neverSites", never)
        options.get_by_role("button", name="Save").click()
        expect(options.locator("#status")).to_have_text("Saved.")
        options.close()

    def linger(self, page):
        page.bring_to_front()
        page.wait_for_timeout(READING_TIME + 500)

    def history(self):
        return {item["url"] for item in self.api.get("/history").json()["items"]}

    def has_sent(self, text):
        return any(text in body for body in self.sent)

    def _note(self, request):
        if "/api/" in request.url:
            self.sent.append(request.post_data or "")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extension")
    with Server(folder / "data") as server, sync_playwright() as playwright:
        server.enrol(ada="named")
        server.start()
        yield Browser(playwright, server, folder)


@pytest.fixture
def chromium(installed):
    yield installed
    installed.worker.evaluate(
        "chrome.storage.local.remove(['mode', 'isPaused', 'listedSites', 'neverSites'])"
    )
    for page in installed.context.pages[1:]:
        page.close()


@pytest.fixture
def wiki():
    with Site("127.0.0.2") as site:
        yield site


@pytest.fixture
def news():
    with Site("127.0.0.3") as site:
        yield site


def test_at_first_only_a_click_saves_and_what_was_typed_stays_out(chromium, wiki):
    form = "<input id=a><textarea id=b>tdraft</textarea><div contenteditable id=c></div>"
    form += "<input type=hidden value=thidden><script>const x = 'tscript'</script>"
    url = wiki.add("/", Reply(f"<title>Winter</title><form><p>Zymurgy. {PROSE}</p>{form}</form>"))
    page = chromium.visit(url)
    for field in "abc":
        page.fill(f"#{field}", "ttyped")
    page.evaluate("document.forms[0].dataset.value = 'tmirror'")
    chromium.linger(page)
    assert not chromium.has_sent(url)

    chromium.press("Save this page", "Saved to your history")

    assert chromium.has_sent("Zymurgy")
    assert not any(map(chromium.has_sent, ["ttyped", "tdraft", "thidden", "tscript", "tmirror"]))
    page.goto("/history/?q=zymurgy")
    expect(page.locator(".history h3")).to_have_text("Winter")
    assert wiki.paths.count("/") == 1  # The server had no need to fetch it.


def test_only_listed_sites_are_saved_and_not_while_paused(chromium, wiki, news):
    chromium.choose("listed", listed=wiki.url)
    chromium.linger(chromium.visit(news.add("/unlisted", article("News", PROSE))))
    page = chromium.visit(wiki.add("/listed", article("Wiki", PROSE)))
    chromium.until(lambda: f"{wiki.url}/listed" in chromium.history())
    page.evaluate("history.pushState({}, '', '/routed')")
    chromium.until(lambda: f"{wiki.url}/routed" in chromium.history())

    chromium.press("Pause saving", "Resume saving")
    chromium.linger(chromium.visit(wiki.add("/paused", article("Wiki", PROSE))))

    assert not any(map(chromium.has_sent, ["/unlisted", "/paused"]))


def test_everything_is_saved_but_what_is_excluded(chromium, wiki, news):
    chromium.choose("everything")
    page = chromium.visit(news.add("/first", article("News", PROSE)))
    chromium.until(lambda: f"{news.url}/first" in chromium.history())

    chromium.press("Never this site", "never to keep")
    page.goto(news.add("/never", article("News", PROSE)))
    chromium.linger(page)
    chromium.visit(wiki.add("/login", article("Sign in", f"tpersonal {PROSE}")))
    chromium.press("Save this page", "never keeps this page")

    assert not any(map(chromium.has_sent, ["/never", "tpersonal"]))


def test_always_private_words_keep_even_the_address_in_the_browser(chromium, wiki):
    settings = chromium.visit("/settings/private/")
    settings.fill("[name=words]", "migraine")
    with settings.expect_navigation():
        settings.get_by_role("button", name="Save").click()
    chromium.visit(wiki.add("/headache", article("About Migraine", PROSE)))

    expect(chromium.open_own("popup.html").locator("#status")).to_contain_text("never to keep")
    assert not chromium.has_sent("/headache")


def test_nothing_opened_from_a_private_search_is_sent(chromium, wiki):
    onward = wiki.add("/tprivate-onward", article("Onward", PROSE))
    url = wiki.add(
        "/tprivate", Reply(f"<title>Bees</title>{PROSE}<a href={onward} target=_blank>On</a>")
    )
    chromium.api.post("/visits", json=[{"url": url, "title": "Quokka", "html": f"<p>{PROSE}"}])
    chromium.choose("everything")
    results = chromium.visit(f"/search?q={quote('quokka !p')}")

    with chromium.context.expect_page() as beside:
        results.get_by_role("link", name="Quokka", exact=True).click(button="middle")
    with chromium.context.expect_page() as further:
        beside.value.get_by_role("link", name="On").click()
    results.get_by_role("link", name="Quokka", exact=True).click()

    further.value.bring_to_front()
    with chromium.context.expect_page() as twin:
        chromium.worker.evaluate(
            "chrome.tabs.query({active: true}).then(([tab]) => chrome.tabs.duplicate(tab.id))"
        )
    chromium.linger(further.value)

    for page in [results, beside.value, further.value, twin.value]:
        page.bring_to_front()
        popup = chromium.open_own("popup.html")
        expect(popup.locator("#status")).to_contain_text("private search")
        expect(popup.locator("#page")).to_be_hidden()
        popup.close()
    chromium.visit(wiki.add("/ordinary", article("Ordinary", PROSE)))
    chromium.until(lambda: f"{wiki.url}/ordinary" in chromium.history())
    assert not chromium.has_sent("tprivate")


def test_a_restored_tab_may_have_been_private_so_it_is_not_saved_by_itself(chromium, wiki):
    page = chromium.visit(wiki.add("/restored", article("Restored", PROSE)))
    chromium.linger(page)  # So that the extension has noted the tab before it is made to forget
    chromium.worker.evaluate("chrome.storage.session.clear()")  # As closing the browser does
    chromium.choose("everything")
    page.reload()
    chromium.linger(page)

    page.goto(url := wiki.add("/typed", article("Typed", PROSE)))

    chromium.until(lambda: url in chromium.history())
    assert not chromium.has_sent("/restored")


def test_a_page_is_shared_with_the_title_and_note_that_were_shown(chromium, wiki):
    page = chromium.visit(wiki.add("/shared", article("Wintering", PROSE)))
    popup = chromium.open_own("popup.html")

    popup.get_by_text("Share with my community").click()
    expect(popup.get_by_label("Title")).to_have_value("Wintering")
    popup.get_by_label("Note").fill("Read before October")
    popup.get_by_role("button", name="Share").click()

    expect(popup.locator("#status")).to_have_text("Shared.")
    page.goto("/c/lab/me/")
    expect(page.locator("main")).to_contain_text("Read before October")


def test_pages_wait_while_the_server_is_away(chromium, wiki):
    chromium.server.process.terminate()
    chromium.server.process.wait()
    chromium.visit(url := wiki.add("/waiting", article("Waiting", PROSE)))
    popup = chromium.press("Save this page", "when Kith is back")
    expect(popup.locator("#queue")).to_contain_text("1 page is waiting")
    popup.close()

    chromium.server.start()
    assert chromium.worker.evaluate("chrome.alarms.get('flush')")["periodInMinutes"] == 1
    chromium.worker.evaluate("chrome.alarms.create('now', {when: Date.now()})")

    chromium.until(lambda: url in chromium.history())


def test_the_bookmarklet_opens_a_page_that_confirms(chromium, wiki):
    code = chromium.visit("/history/extension/").get_by_text("Save to Kith").get_attribute("href")
    page = chromium.visit(url := wiki.add("/marked", article("Q&A #1", PROSE)) + "?a=1&b=2")

    with chromium.context.expect_page() as opened:
        page.evaluate("code => { location.href = code }", code)
    expect(opened.value.get_by_label("Title")).to_have_value("Q&A #1")
    opened.value.get_by_role("button", name="Save to my history").click()

    chromium.until(lambda: url in chromium.history())
