"""A small web on made-up subjects, and members who scout it."""

from datetime import timedelta
from itertools import count

from django.db.models import F

from kith import jobs
from profiles.models.interests import Interest
from profiles.models.scouting import Roster, Scout
from tests.interests.reading import interest_in, page_on, visit
from tests.support.jobs import run_jobs
from tests.support.web import Reply


class Web:
    def __init__(self, site):
        self.site = site
        self._numbers = count()

    def page(self, subject, *, links=(), path=None, content=None):
        """Each link is an address, or that and its text. Returns the new page's address."""
        number = next(self._numbers)
        title, text = content or self.content(subject, number)
        pairs = [(link, "More") if isinstance(link, str) else link for link in links]
        anchors = " ".join(f'<a href="{url}">{label}</a>' for url, label in pairs)
        html = f"<title>{title}</title><article><p>{text}</p></article><nav>{anchors}</nav>"
        return self.site.add(path or f"/{subject}/{spelled(number)}", Reply(html))

    def pages(self, subject, how_many, **options):
        return [self.page(subject, **options) for _ in range(how_many)]

    def content(self, subject, number):
        """With some words of its own, as any page that is not a copy has."""
        title, text = page_on(subject, number)
        return title, f"{text} {' '.join(f'x{spelled(number * 10 + n)}' for n in range(10))}."

    def read(self, actor, subject, *, links=(), pages=6):
        """Form an interest from pages that have these links, and return its id."""
        for _ in range(pages):
            content = self.content(subject, next(self._numbers))
            visit(actor, self.page(subject, links=links, content=content), *content)
        run_jobs()
        return interest_in(actor, subject)["id"]

    def stock(self, actor, subject, finds=3, *, pages=6):
        """Form an interest and scout for it. Returns its id, and what there was to find."""
        unread = self.pages(subject, finds)
        interest = self.read(actor, subject, links=unread, pages=pages)
        scout(actor, interest)
        return interest, unread


def spelled(number):
    return "".join("bcdfghjklm"[int(digit)] for digit in str(number))


def scout(actor, interest):
    response = actor.api.post(f"/api/v1/interests/{interest}/scout")
    assert response.status_code == 202, response.content
    run_jobs()


def feed(actor, **parameters):
    response = actor.api.get("/api/v1/feed", parameters)
    assert response.status_code == 200, response.content
    return response.json()["items"]


def urls(actor):
    return {item["url"] for item in feed(actor)}


def act(actor, item, action, **body):
    return actor.api.post(f"/api/v1/feed/{item['id']}/{action}", body, "application/json")


def muster(**time_passed):
    """What the worker does every minute, once this much time has passed."""
    Roster.objects.update(due_at=F("due_at") - timedelta(**time_passed))
    jobs.enqueue("profiles.scouting.tasks.muster")
    run_jobs()


def trips(interest):
    return dict(Scout.objects.filter(interest=interest, trips__gt=0).values_list("kind", "trips"))


def wealth(interest):
    row = Interest.objects.get(pk=interest)
    return row.wealth_at(row.member.profile.clock)


def go_outside(actor, *, on=True):
    response = actor.client.post("/settings/scouts/outside/", {"on": str(on).lower()})
    assert response.status_code == 302
