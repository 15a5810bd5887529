"""The worker's part: rules and vectors for the links whose evidence has changed."""

import hashlib
from collections.abc import Callable, Sequence
from datetime import timedelta

import numpy as np
from django.conf import settings
from django.db import transaction
from django.db.models import F, Window
from django.db.models.functions import RowNumber
from django.utils import timezone

from community.models import Community, Link, Open, Recommendation
from community.models.rules import Lesson, Meaning, Rule
from community.overview import announceable
from community.recommending import changes
from community.recommending.lookout import embedded_topic
from community.sics import meaning, mining
from community.sics.constants import CONSTANTS
from community.sics.wordings import sought
from kith import live
from kith.database import lock
from pages.sentences import Vectors

Embed = Callable[[Sequence[str]], Vectors]

LESSONS_AT_ONCE = 50
NEWS_FOR = timedelta(minutes=10)


def learn_some(community_id: int, embed: Embed | None) -> bool:
    """Learn the newest lessons, so that no open waits behind a bulk load. True if more remain."""
    waiting = Lesson.objects.filter(community=community_id)
    lessons = dict(waiting.order_by("-pk").values_list("pk", "link")[:LESSONS_AT_ONCE])
    links = Link.objects.recommendable().filter(pk__in=lessons.values()).select_related("meaning")
    acceptances, texts = _read_opens(list(lessons.values()))
    rules = [
        Rule(
            community_id=community_id,
            link=link,
            membership_id=rule.member_id,
            words=rule.words,
            opens=rule.opens,
            members=rule.members,
            spelling=rule.spelling,
        )
        for link in links
        for rule in mining.mine(acceptances[link.pk])
    ]
    meanings = [_embed(link, texts[link.pk], embed) for link in links] if embed else []

    with transaction.atomic():
        lock(Community, community_id)
        # A link that changed meanwhile has a new lesson, and what was taken back must not return.
        learned = set(waiting.filter(pk__in=lessons).values_list("link", flat=True))
        waiting.filter(pk__in=lessons).delete()
        Rule.objects.filter(link__in=learned).delete()
        Rule.objects.bulk_create(rule for rule in rules if rule.link_id in learned)
        stale = Meaning.objects.filter(link__in=learned).delete()[0]
        fresh = Meaning.objects.bulk_create(item for item in meanings if item.link_id in learned)
        if stale or fresh:
            changes.journal(community_id, links=list(learned))
        _announce(community_id, [item.link_id for item in fresh])
    return waiting.exists()


def _announce(community_id: int, link_ids: list[int]) -> None:
    """Tell open results pages of the links that are news, which a bulk load's are not."""
    news = Open.objects.filter(link__in=link_ids, at__gt=timezone.now() - NEWS_FOR)
    for link_id in announceable(news).values_list("link", flat=True).distinct():
        live.publish(embedded_topic(community_id), link=link_id, embedded=True)


def _read_opens(
    link_ids: list[int],
) -> tuple[dict[int, list[mining.Acceptance]], dict[int, list[str]]]:
    """For each link, newest first: the searches that led to it, and their texts and its notes."""
    latest = Open.objects.filter(link__in=link_ids).alias(
        age=Window(RowNumber(), partition_by="link", order_by=[F("at").desc(), F("pk").desc()])
    )
    opens = list(
        latest.filter(age__lte=CONSTANTS.mined_opens)
        .order_by("-at", "-pk")
        .values_list(
            "link", "search", "search__text", "note", "membership", "is_named", "search__member"
        )
    )
    followed = Recommendation.objects.filter(link__in=link_ids, is_opened=True)
    providers = {row[:2]: row[2] for row in followed.values_list("link", "search", "providers")}
    # Privacy rule 3: only someone who still stands by the link with their name is credited.
    named = Open.objects.named().filter(link__in=link_ids).values_list("link", "membership")
    nameable = set(named.distinct())

    acceptances: dict[int, list[mining.Acceptance]] = {pk: [] for pk in link_ids}
    texts: dict[int, list[str]] = {pk: [] for pk in link_ids}
    for link, search, text, note, member, is_named, account in opens:
        text = text and sought(text)
        texts[link] += filter(None, [note, text])
        if text:
            credited = [*providers.get((link, search), []), *([member] if is_named else [])]
            credit = frozenset(pk for pk in credited if (link, pk) in nameable)
            acceptances[link].append(mining.Acceptance(text, member, credit, account is None))
    return acceptances, texts


def _embed(link: Link, texts: list[str], embed: Embed) -> Meaning:
    by_digest: dict[str, str] = {}
    for text in [link.title, *texts]:
        if len(by_digest) <= CONSTANTS.texts_per_link:
            digest = hashlib.blake2b(text.lower().encode(), digest_size=8).hexdigest()
            by_digest.setdefault(digest, text)
    known = {}
    old = getattr(link, "meaning", None)
    if old and old.model == settings.MODEL:
        vectors = meaning.unpack(bytes(old.vectors), len(old.centre))
        known = dict(zip(old.digests, vectors, strict=True))
    vectors = np.array(
        [known[key] if key in known else embed([text])[0] for key, text in by_digest.items()]
    )
    return Meaning(
        link_id=link.pk,
        model=settings.MODEL,
        centre=meaning.pack(vectors.mean(axis=0)),
        digests=list(by_digest),
        vectors=meaning.pack(vectors),
    )
