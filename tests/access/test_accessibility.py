"""axe-core over every page, in the light at a desk and in the dark on a phone."""

import os
from pathlib import Path

import pytest
from django.conf import settings
from django.contrib.staticfiles import finders

from community.actions import joining
from tests.access.doors import PAGES

ASSETS = {".css", ".svg"}
LOOKS = [("light", 1280), ("dark", 360)]
FIND_FAULTS = """async () => {
  for (const details of document.querySelectorAll("main details")) details.open = true;
  const { violations } = await axe.run({ resultTypes: ["violations"] });
  const faults = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  const tooWide = document.documentElement.scrollWidth > innerWidth ? ["too wide"] : [];
  return [...faults.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), ...tooWide];
}"""


def every_page(world):
    pages = {"setup": world.anonymous.client.get(joining.setup_link()).content}
    for door in [door for door in PAGES if door.request.startswith("GET")]:
        for name in ["owner", "outsider", "anonymous"]:  # Full, empty or refused, and signed out
            response = world.send(getattr(world, name), door)
            body = b"".join(response)
            if body.lstrip().startswith(b"<!doctype html>") and body not in pages.values():
                pages[f"{door.request} as {name}"] = body
    return pages


@pytest.mark.timeout(900)
def test_no_page_has_a_serious_fault_or_overflows(world, request):
    axe = os.environ.get("KITH_TEST_AXE") or pytest.skip("Set KITH_TEST_AXE to axe.min.js.")
    pages = every_page(world)
    page = request.getfixturevalue("browser").new_page()  # Only now: Django shuns its event loop.
    page.add_init_script(path=axe)

    def serve(route):
        path = route.request.url.removeprefix("http://localhost")
        if path == "/":
            route.fulfill(body=html, content_type="text/html; charset=utf-8")
        elif Path(path).suffix in ASSETS:
            route.fulfill(path=finders.find(path.removeprefix(settings.STATIC_URL)))
        else:
            route.abort()

    page.route("**", serve)
    faults = {}
    for name, html in pages.items():  # noqa: B007  # `serve` reads it.
        page.goto("http://localhost/")
        for scheme, width in LOOKS:
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size({"width": width, "height": 800})
            for fault in page.evaluate(FIND_FAULTS):
                faults.setdefault(fault, f"{name}, {scheme}")

    assert len(pages) > 50
    assert faults == {}
