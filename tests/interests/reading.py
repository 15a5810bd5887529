"""Pages on made-up subjects, and a member who reads them."""

import random
from itertools import count

from django.utils import timezone

from pages.hits import Hit
from profiles.history.actions import Sighting, record_visit
from profiles.models.interests import Interest, LogEntry, Placement, Profile, View
from tests.support.jobs import run_jobs

GARDEN = "garden soil compost watering mulch spade weeds frost manure rake seeds shed lawn slugs"
SUBJECTS = {
    "bees": "bees hive honey queen swarm pollen nectar comb brood apiary drone wax smoker colony",
    "sailing": "sailing boat mast keel rudder harbour tide anchor jib mooring hull wind knots reef",
    "bread": "bread dough flour yeast oven crust loaf starter knead rye crumb bake proof gluten",
    "chess": "chess pawn bishop rook gambit endgame castling checkmate knight opening board fork",
    "stars": "stars telescope nebula galaxy orbit comet eclipse planet lens mirror quasar moon",
    "violin": "violin bow rosin strings sonata vibrato fingering bridge scales concerto tuning",
    # Two sides of one subject
    "roses": f"{GARDEN} roses thorns petals pruning",
    "potatoes": f"{GARDEN} potatoes tubers blight earthing",
}
EVERYDAY = """the a of and to in is it that for with about after again also always before between
every first good have just know like long make many more most much never new often only other
people same some take than then these thing think time very"""

_numbers = count()


def page_on(subject, number):
    """A title and a text. The same arguments give the same page."""
    chance = random.Random(f"{subject} {number}")
    vocabulary = SUBJECTS[subject].split()
    words = chance.choices(vocabulary, k=30) + chance.choices(EVERYDAY.split(), k=60)
    chance.shuffle(words)
    return f"{subject.title()} and {chance.choice(vocabulary[1:])}", " ".join(words) + "."


def visit(actor, url, title, text):
    return record_visit(actor.member, Sighting(Hit.clean(url, title), timezone.now(), text))


def read(actor, subject, pages, *, learn=True):
    """Open this many new pages on a subject. Returns them."""
    start = actor.member.pages.count()
    opened = [
        visit(actor, f"https://{subject}.example/{next(_numbers)}", *page_on(subject, number))
        for number in range(start, start + pages)
    ]
    if learn:
        run_jobs()
    return opened


def interests(actor):
    response = actor.api.get("/api/v1/interests")
    assert response.status_code == 200
    return response.json()


def interest_in(actor, subject):
    """The one top-level interest that has the subject's name among its words."""
    [found] = [each for each in interests(actor) if subject in map(str.lower, each["words"])]
    return found


def stored_state(actor):
    tables = Profile, Interest, Placement, View, LogEntry
    return [list(table.objects.filter(member=actor.pk).order_by("pk").values()) for table in tables]


def change(actor, interest, verb, **fields):
    response = actor.client.post(f"/interests/{interest['id']}/{verb}/", fields)
    assert response.status_code == 302, response.text
