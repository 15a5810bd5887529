"""How a community's sites are doing, for its moderators."""

from dataclasses import dataclass

from django.db.models import Count

from community.experts import frontier, problems
from community.models import Community
from community.models.sites import Site

EXAMPLES = 5


@dataclass(frozen=True)
class Progress:
    site: Site
    waiting: int  # Addresses still to look at
    topics: int
    is_full: bool

    @property
    def done(self) -> int:
        return self.site.lead_count - self.waiting

    @property
    def advice(self) -> str:
        return problems.ADVICE.get(self.site.problem, problems.OTHERWISE)


@dataclass(frozen=True)
class Skipped:
    problem: str
    count: int
    examples: list[str]


def progress_of(community: Community) -> list[Progress]:
    sites = community.sites.kept().defer("headers").annotate(topics=Count("experts"))
    return [
        Progress(
            site,
            site.leads.filter(is_waiting=True).count() if site.state == Site.State.READING else 0,
            site.topics,
            is_full=site.page_count >= site.max_pages,
        )
        for site in sites.order_by("-pk")
    ]


def skipped_on(site: Site) -> list[Skipped]:
    """What the latest reading left out, by cause."""
    guesses = [address.key for address in frontier.usual_sitemaps(site)]
    failed = site.leads.exclude(problem="").exclude(key__in=guesses, problem__in=problems.ABSENT)
    counts = failed.values_list("problem").annotate(count=Count("pk")).order_by("-count")
    urls = failed.order_by("pk").values_list("url", flat=True)
    return [
        Skipped(problem, count, list(urls.filter(problem=problem)[:EXAMPLES]))
        for problem, count in counts
    ]
