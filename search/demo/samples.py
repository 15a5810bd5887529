"""Sample members, who search and open through the same code as real ones."""

import secrets
import time

from django.utils.text import get_text_list

from community.actions import asking, joining, moderating, opening, sharing
from community.actions.notices import notify
from community.experts import add_site
from community.models import Community, Member, Membership
from community.tickets import Ticket
from kith.models import Job
from profiles.models.interests import Interest
from profiles.scouting import outside, sending
from search import query
from search.searching import Result, Searching

VISITOR = "visitor"
TO_TRY = ["send email", "run tasks concurrently", "parse xml"]

# What each member searches for, and the ranks of the results that they open.
HABITS = {
    "ada-sample": {
        "send email": [1],
        "email attachment mime": [1, 2, 3],
        "parse email headers": [1, 2],
        "parse xml": [1],
        "read zip archive": [1],
    },
    "ben-sample": {
        "run tasks concurrently": [1, 2],
        "asyncio timeout": [1, 2],
        "asyncio queue lock": [1, 2],
        "send email": [1, 3],
        "mock in unit tests": [1],
    },
    "cleo-sample": {
        "parse xml": [1, 2],
        "xml dom nodes": [1, 2],
        "run tasks concurrently": [1],
        "send email": [1],
        "mock in unit tests": [1, 2],
    },
    "dev-sample": {
        "parse xml": [1],
        "run tasks concurrently": [1],
        "mock in unit tests": [1],
        "http cookies": [1, 2],
    },
    VISITOR: {
        "asyncio event loop": [1, 2, 3, 4],
        "asyncio future coroutine": [1, 2, 3, 4],
        "email message mime header": [1, 2, 3, 4, 5],
        "email charset encoding": [1, 2, 3],
        "unittest test suite runner": [1, 2, 3, 4, 5],
    },
}
EXPERTISE = {"ada-sample": "email", "ben-sample": "asyncio", "cleo-sample": "XML"}


def populate(web_url: str) -> str:
    """Returns the visitor's password."""
    password = secrets.token_urlsafe(9)
    community = Community.objects.create(name="Sample Lab", slug="sample-lab")
    people = {}
    for name, habits in HABITS.items():
        is_visitor = name == VISITOR
        member = Member.objects.create_user(
            name,
            password=password if is_visitor else None,
            is_staff=is_visitor,
            is_superuser=is_visitor,
        )
        people[name] = joining.join(member, community, "named", moderator=is_visitor)
        for text, ranks in habits.items():
            results = _search(people[name], text)
            for rank in ranks:
                opening.open_result(member, Ticket.unsign(member, results[rank - 1].token))
    for name, word in EXPERTISE.items():
        sharing.decide_expertise(people[name], word, confirmed=True)
    ada, cleo = people["ada-sample"], people["cleo-sample"]
    moderating.pin(ada, _search(ada, "logging configuration")[0].hit, "logging")
    note = "Use this for scratch files in tests: it cleans up after itself."
    sharing.share_link(cleo, _search(cleo, "temporary files")[0].hit, note)
    asking.ask(people["dev-sample"], people[VISITOR], "How do I cancel an asyncio task cleanly?")
    visitor = Member.objects.get(username=VISITOR)
    # Only part of the web is indexed, which leaves something for the other scouts to find.
    add_site(community, f"{web_url}/asyncio/events.html", name="Asyncio manual")
    searches = get_text_list([f"“{text}”" for text in TO_TRY])
    notify(visitor, f"This is a demo. Its web is part of Python’s manual. Try {searches}.")
    return password


def send_scouts() -> None:
    """As "Scout now" does, once the interests have formed, so that nobody has to wait for it."""
    visitor = Member.objects.get(username=VISITOR)
    outside.switch(visitor, on=True)  # The demo's engine is in this very process.
    at_work = Interest.objects.at_work()
    # The colleagues go first, and leave their links at the rendezvous.
    for interests in at_work.exclude(member=visitor), at_work.filter(member=visitor):
        while Job.objects.pending().exists():
            time.sleep(0.2)
        for interest in interests:
            sending.scout_now(interest)


def _search(membership: Membership, text: str) -> list[Result]:
    assert membership.member is not None
    searching = Searching(membership.member, membership, query.parse(membership.member, text))
    searching.record()
    return searching.whole_web()[0]
