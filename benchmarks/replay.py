"""What the recommendation benchmarks share: the replay data, and seeding a community with it."""

import argparse
import gzip
import html
import json
import re
import tempfile
from collections.abc import Sequence
from datetime import UTC, datetime
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management import call_command

if TYPE_CHECKING:
    from community.models import Community, Membership
    from community.recommending.learning import Embed

Line = dict[str, Any]

_TITLE = re.compile(r"<title>([^<]+)</title>", re.IGNORECASE)
_QUESTION = re.compile(r">([A-Z][^<>.]{15,120}\?)\s*<")


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("--model", default="none", help="a folder with the sentence model")
    return arguments


def read(folder: Path, kind: str) -> list[Line]:
    [path] = folder.glob(f"*-{kind}.jsonl.gz")
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [line | {"t": datetime.fromisoformat(line["t"])} for line in map(json.loads, lines)]


def split(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    cut = len(lines) * 4 // 5
    return lines[:cut], lines[cut:]


def unrelated(sites: Path) -> dict[str, list[str]]:
    """Queries on other subjects. Those at even places are for fitting, and the rest for testing."""
    pages = [path.read_text(errors="replace") for path in sorted(sites.rglob("*.html"))]
    return {
        kind: sorted(
            {" ".join(html.unescape(t).split()) for p in pages for t in pattern.findall(p)}
        )
        for kind, pattern in [("page titles", _TITLE), ("questions", _QUESTION)]
    }


def seed(slug: str, lines: Sequence[Line]) -> "Community":
    """Load the lines with `kith load-log`, shifted so that the last one is now."""
    from community.models import Community

    shift = datetime.now(UTC) - max(line["t"] for line in lines)
    with tempfile.NamedTemporaryFile("w") as log:
        for line in lines:
            print(json.dumps(line | {"t": (line["t"] + shift).isoformat()}), file=log)
        log.flush()
        call_command("load_log", log.name, community=slug, sharing="named", stdout=StringIO())
    return Community.objects.get(slug=slug)


def learn(community: "Community", embed: "Embed | None" = None) -> None:
    """Do the worker's job."""
    from community.recommending.learning import learn_some
    from pages.model import sentence_model

    model = sentence_model()
    while learn_some(community.pk, embed or (model.embed if model else None)):
        pass


def member(community: "Community", name: str) -> "Membership":
    from community.actions import joining
    from community.models import Member

    return joining.join(Member.objects.get_or_create(username=name)[0], community, "named")


def reciprocal_rank(ranked: Sequence[str], right: str) -> float:
    return 1 / (ranked.index(right) + 1) if right in ranked[:10] else 0
