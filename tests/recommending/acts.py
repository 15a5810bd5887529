from datetime import timedelta

from django.utils import timezone

from community.actions import observing
from community.recommending import evidence_changed, recommend
from pages.hits import Hit


def url(name):
    return f"https://example.org/{name}"


def ask(actor, text, **options):
    return recommend(actor.membership, text, **options)


def promoted(actor, text):
    return [item.link.url.rpartition("/")[2] for item in ask(actor, text).promoted_links]


def listed(actor, text):
    return [item.link.url.rpartition("/")[2] for item in ask(actor, text).links]


def people(actor, text):
    return [item.membership.name for item in ask(actor, text).promoted_people]


def searches(actor, text, opening=None, *, title="A page", days_ago=0):
    """Search as the results page does, recording what was promoted, and maybe open a page."""
    at = timezone.now() - timedelta(days=days_ago)
    shown = ask(actor, text).promoted_links
    search = observing.record_search(actor.member, actor.membership, text, shown, at=at)
    if opening:
        observing.record_open(actor.member, search.pk, Hit.clean(url(opening), title), at=at)
    return search


def judges(actor, text, name, *, useful):
    shown = searches(actor, text).recommendations.get(link__url=url(name))
    shown.is_useful = useful
    shown.save()
    evidence_changed(actor.membership.community_id, [shown.link_id])
