"""The measurements of benchmarks.feed, which imports this once Django has started."""

from collections import Counter, deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from unittest.mock import patch

import numpy as np
from django.utils import timezone

from benchmarks import traces
from benchmarks.browsing import Library, Reader, run_jobs
from benchmarks.harness import report
from community.actions import joining, sharing
from community.experts import add_site
from community.models import Community, Member
from community.models.engines import EngineSchedule
from pages.addresses import Address
from pages.crawling.reading import crawl
from pages.crawling.traps import is_worth_following
from pages.fetching import FetchError
from pages.hits import Hit
from profiles.agents.scouting import CONSTANTS, Kind
from profiles.interests.queries import pages_in
from profiles.models.interests import Interest
from profiles.models.scouting import Roster, Scout, Scouting
from profiles.scouting import crawling, feed, outside, sending
from profiles.scouting.overview import NAMES
from profiles.scouting.signals import asking_for_blocks

READ_SHARE = 0.8
LEAST_VIEWS = 5  # Of a live topic
FETCHES = 50
BREADTH_FIRST_SEEDS = 3
SHARED_PER_INTEREST = 15
TARGETS = {300: (0.60, 0.95), 3000: (0.72, 0.85)}


class World:
    def __init__(self, library: Library, pages: dict[str, str | None]) -> None:
        self.library, self.pages = library, pages
        self.community = Community.objects.create(name="Samples", slug="samples")
        asking_for_blocks.connect(self._keep_scouts_in)

    def index(self, roots: list[str]) -> None:
        for root in roots:
            add_site(self.community, f"{self.library.base_url}/{root}", len(self.pages))
        run_jobs()
        indexed = sum(site.page_count for site in self.community.sites.all())
        report("Pages indexed", f"{indexed:,} of {len(self.pages):,}")

    def topic_at(self, url: str) -> str | None:
        return self.pages.get(url.removeprefix(f"{self.library.base_url}/"))

    def is_outside(self, address: Address) -> bool:
        return address.origin != self.library.base_url

    def _keep_scouts_in(self, **_: Any) -> Callable[[Address], bool]:
        """The pages link to the real web."""
        return self.is_outside


@dataclass
class Sample:
    member: Member
    live: set[str]
    topics: dict[Interest, str]  # The interests that are mostly on a live topic

    @classmethod
    def after_reading(cls, world: World, views: int, seed: int) -> "Sample":
        trace, plan = traces.simulate(world.pages, views, seed)
        now = int(views * READ_SHARE)
        reader = Reader(world.library)
        for view in trace[:now]:
            reader.visit(view["path"])
        run_jobs()
        seen = Counter(view["topic"] for view in trace[:now])
        live = {
            topic
            for topic, planned in plan.items()
            if seen[topic] >= LEAST_VIEWS and any(a <= now < b for a, b in planned["windows"])
        }
        topics = {}
        for interest in reader.member.interests.at_work():
            held = Counter(world.topic_at(page.url) for page in pages_in(interest))
            if held and (topic := max(held, key=held.__getitem__)) in live:
                topics[interest] = topic
        joining.join(reader.member, world.community, "named")
        return cls(Member.objects.get(pk=reader.member.pk), live, topics)

    def start_afresh(self) -> None:
        self.member.finds.all().delete()
        Scout.objects.filter(interest__member=self.member).delete()
        Scouting.objects.filter(member=self.member).update(day=None)

    def send(self, interest: Interest, kind: Kind) -> None:
        """This kind of scout alone."""
        Scouting.objects.filter(member=self.member).update(day=None)
        EngineSchedule.objects.all().delete()  # Nobody else is using the engine.
        sending.scout_now(interest)
        interest.scouts.exclude(kind=kind).recall()
        run_jobs()


def measure(world: World, views: int, seeds: Iterable[int]) -> None:
    samples = [Sample.after_reading(world, views, seed) for seed in seeds]
    case, targets = f"{views:,} views", TARGETS[views]
    precision, coverage = np.mean([judge_feed(world, sample) for sample in samples], axis=0)
    report(f"{case}: feed P@10", float(precision), targets[0])
    report(f"{case}: live interests covered in the top twenty", float(coverage), targets[1])

    crawls = [each for sample in samples for each in compare_crawls(world, sample)]
    by_scout, by_breadth, there_were = np.mean(crawls, axis=0)
    figure = f"{by_scout:.1f}, {by_scout / by_breadth:.2f} times"
    report(f"{case}: link scout, new on-topic pages in {FETCHES} fetches", figure, "2 times")
    report(f"{case}: breadth-first, the same", f"{by_breadth:.1f}")
    report(f"{case}: the most that were possible", f"{there_were:.1f}")

    for sample in samples:
        contribute(sample)
    for kind in Kind:
        verdicts = [each for sample in samples for each in judge_scout(world, sample, kind)]
        figure = f"{np.mean(verdicts):.2f} of {len(verdicts)} finds" if verdicts else "no finds"
        report(f"{case}: precision of the scout “{NAMES[kind]}”", figure)
    for sample in samples:
        sample.member.delete()


def judge_feed(world: World, sample: Sample) -> tuple[float, float]:
    """After one round, with the default settings. An empty place counts as a miss."""
    sending.begin_grace_periods()
    Roster.objects.update(due_at=timezone.now() + CONSTANTS.between_rounds)
    Roster.objects.filter(interest__member=sample.member).update(due_at=timezone.now())
    sending.send_due_rounds()
    run_jobs()
    topics = [world.topic_at(item.find.url) for item in feed.items(sample.member, 20)]
    on_topic = sum(topic in sample.live for topic in topics[:10])
    return on_topic / 10, len(sample.live & set(topics)) / len(sample.live)


def judge_scout(world: World, sample: Sample, kind: Kind) -> list[bool]:
    """For each of an interest's five best finds from one trip, whether it is on its topic."""
    sample.start_afresh()
    outside.switch(sample.member, on=kind == Kind.ENGINE)
    verdicts = []
    for interest, topic in sample.topics.items():
        sample.send(interest, kind)
        best = interest.finds.order_by("-score")[:5]
        verdicts += [world.topic_at(find.url) == topic for find in best]
    return verdicts


def contribute(sample: Sample) -> None:
    """Share what each interest read most, and take it to the rendezvous."""
    assert sample.member.membership
    for interest in sample.member.interests.at_work():
        for page in pages_in(interest)[:SHARED_PER_INTEREST]:
            sharing.share_link(sample.member.membership, Hit(page.address, page.title))
        sample.send(interest, Kind.RENDEZVOUS)


def compare_crawls(world: World, sample: Sample) -> list[tuple[int, int, int]]:
    """Fetching a page that was read, for its links, counts as a fetch and as no find."""
    read = set(sample.member.pages.values_list("url", flat=True))
    everything = {f"{world.library.base_url}/{path}" for path in world.pages}
    counts = []
    for interest, topic in sample.topics.items():
        sample.start_afresh()
        with patch.object(crawling, "crawl", wraps=crawl) as fetcher:
            for _ in range(FETCHES // CONSTANTS.link_fetches):
                sample.send(interest, Kind.LINKS)
        by_scout = {call.args[0].url for call in fetcher.call_args_list}
        wanted = {url for url in everything - read if world.topic_at(url) == topic}
        by_breadth = breadth_first(world, interest, read)
        possible = min(len(wanted), FETCHES - 1)
        counts.append((len(wanted & by_scout), len(wanted & by_breadth), possible))
    return counts


def breadth_first(world: World, interest: Interest, read: set[str]) -> set[str]:
    """It too skips what was read, what is outside and what is no page."""
    waiting = deque(page.address for page in pages_in(interest)[:BREADTH_FIRST_SEEDS])
    fetched, queued = set(), set(read)
    while waiting and len(fetched) < FETCHES:
        fetched.add((address := waiting.popleft()).url)
        with suppress(FetchError):
            for link in crawl(address).document.links:
                is_new = link.address.url not in queued and not world.is_outside(link.address)
                if is_new and is_worth_following(link.address, link.text):
                    queued.add(link.address.url)
                    waiting.append(link.address)
    return fetched
