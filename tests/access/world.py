"""An installation with one of everything, and five people who stand differently to it.

Whatever is private to the owner has SECRET in it.
"""

from copy import deepcopy

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from community.actions import asking, credentials, joining, moderating, sharing
from community.models import Community, Pin
from pages.clustering.vectors import Vector
from pages.hits import Hit
from search import bangs, sites
from tests.interests.reading import page_on, visit
from tests.support.cast import enrol
from tests.support.jobs import run_jobs

SECRET = "zanzibar"
PUBLIC_URL = "https://example.org/bees"
BOOKMARKS = f"""<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><p><DT><H3>{SECRET} folder</H3><DL><p>
<DT><A HREF="https://{SECRET}.example/saved" TAGS="{SECRET}">Saved {SECRET}</A><DD>{SECRET} note
<DT><A HREF="place:{SECRET}">Skipped {SECRET}</A></DL><p></DL>"""


class Visitor:
    client = api = Client()


class World:
    def __init__(self):
        lab = Community.objects.create(name="The Lab", slug="lab")
        self.owner = enrol("owner", lab, moderator=True)
        self.colleague = enrol("colleague", lab)
        self.outsider = enrol("outsider", Community.objects.create(name="Other", slug="other"))
        self.removed = enrol("removed", lab)
        self.deactivated = enrol("deactivated", lab)
        self.anonymous = Visitor()
        self.ids = self._fill(lab, self.owner, enrol("third", lab))
        for actor in [self.colleague, self.outsider, self.removed, self.deactivated]:
            # Each has a session and a token from the time when they were welcome.
            assert actor.client.get("/").status_code == 200
            assert actor.api.get("/api/v1/me").status_code == 200
        joining.leave(self.removed.membership, keep_links=False)
        joining.set_active(self.deactivated.member, active=False)

    def _fill(self, lab, owner, third):
        member, membership = owner.member, owner.membership
        third.finds("bees", PUBLIC_URL, "Keeping bees", "All about bees.")
        owner.finds(f"bees {SECRET}", f"{PUBLIC_URL}/2", "More on bees")
        ticket = owner.search("bees")["community"][0]["token"]
        recommendation = member.searches.get(text="bees").recommendations.first()
        for subject in ["bees", "chess"]:
            for number in range(6):
                title, text = page_on(subject, number)
                url = f"https://{SECRET}.example/{subject}/{number}"
                page = visit(owner, url, f"{title} {SECRET}", f"{text} {SECRET}")
        upload = SimpleUploadedFile(f"{SECRET}.html", BOOKMARKS.encode())
        owner.client.post("/imports/", {"file": upload})
        moderating.pin(membership, Hit.clean(PUBLIC_URL), "honey")
        answered = asking.ask(membership, third.membership, f"Why {SECRET}?")
        asking.answer(answered, Hit.clean(f"{PUBLIC_URL}/3", "An answer"), f"Because {SECRET}")
        bangs.define(member, SECRET, f"https://{SECRET}.example/?q=%s")
        sites.set_rule(member, f"{SECRET}.example", "raise")
        sharing.set_always_private(member, [f"{SECRET}ian"], [f"bank.{SECRET}.test"])
        credentials.create_token(member, SECRET)
        credentials.grant_token(member)
        run_jobs()
        interest, other_interest = member.interests.filter(parent=None)
        found = Hit.clean(f"https://{SECRET}.example/found", f"Found {SECRET}")
        find = member.finds.create(
            interest=interest,
            url=found.url,
            key=found.address.key,
            title=found.title,
            kind="links",
            origin=page,
            score=1,
            vector=bytes(Vector.of_page(found.title, "")),
        )
        return {
            "find": find.pk,
            "slug": lab.slug,
            "key": recommendation.link.key,
            "search": recommendation.search_id,
            "ticket": ticket,
            "third": third.membership.pk,
            "site": lab.sites.create(url=PUBLIC_URL, max_pages=1, headers={"X-Key": SECRET}).pk,
            "pin": Pin.objects.get().pk,
            "invitation": joining.invite(lab).pk,
            "invitation_token": joining.invite(lab).token,
            "answered": answered.pk,
            "received": asking.ask(third.membership, membership, f"And {SECRET}?").pk,
            "notice": member.notices.get().pk,
            "api_token": member.api_tokens.get(name=SECRET).pk,
            "bang": member.bangs.get().pk,
            "page": page.pk,
            "page_url": page.url,
            "interest": interest.pk,
            "other_interest": other_interest.pk,
            "import": member.imports.get().pk,
        }

    def send(self, actor, door):
        """Knock as `actor`, with this world's ids in the path and the body."""
        method, path = door.request.format(**self.ids).split(" ", 1)
        body = door.body
        if isinstance(body, dict):
            body = {
                name: value.format(**self.ids) if isinstance(value, str) else value
                for name, value in body.items()
            }
        if door.is_api:
            arguments = [] if body is None else [body, "application/json"]
            return getattr(actor.api, method.lower())(f"/api/v1{path}", *arguments)
        browser = Client()
        browser.cookies = deepcopy(actor.client.cookies)  # A refusal may delete them.
        return getattr(browser, method.lower())(path, body)
