import ipaddress
import os
import shutil

import hypothesis
import pytest
from django.core.cache import cache

from community.models import Community
from tests.support.cast import enrol
from tests.support.engines import SearXNG
from tests.support.server import Server
from tests.support.services import IS_SCALED
from tests.support.web import Site

hypothesis.settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=100
)
hypothesis.settings.load_profile("seeded")


def pytest_collection_modifyitems(config, items):
    other_mode = "embedded" if IS_SCALED else "scaled"
    config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker(other_mode)])
    items[:] = [item for item in items if not item.get_closest_marker(other_mode)]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("KITH_TEST_NO_SKIPS"):
        report.outcome = "failed"
    return report


@pytest.fixture(autouse=True)
def _empty_cache():
    cache.clear()


# The cast: Ada, Ben and Cy are named colleagues in the lab, and Oz is in another community.


@pytest.fixture
def lab(db):
    return Community.objects.create(name="The Lab", slug="lab")


@pytest.fixture
def ada(lab):
    return enrol("ada", lab, moderator=True)


@pytest.fixture
def ben(lab):
    return enrol("ben", lab)


@pytest.fixture
def cy(lab):
    return enrol("cy", lab)


@pytest.fixture
def oz(db):
    return enrol("oz", Community.objects.create(name="Elsewhere", slug="elsewhere"))


@pytest.fixture
def site(settings):
    """A web site on loopback, which the fetcher is allowed to reach."""
    settings.FETCH_NETWORKS = [ipaddress.ip_network("127.0.0.0/8")]
    with Site() as running:
        yield running


@pytest.fixture
def engine(settings):
    """The one search engine, on loopback."""
    with SearXNG() as running:
        settings.ENGINES = [running.setting]
        yield running


@pytest.fixture
def model(settings):
    """Switches the sentence model on."""
    folder = os.environ.get("KITH_TEST_MODEL")
    if not folder:
        pytest.skip("Set KITH_TEST_MODEL to a folder that holds the sentence model.")
    settings.MODEL = folder


@pytest.fixture
def server(tmp_path):
    """`kith serve` in an empty data folder. Set `server.env`, then call `server.start()`."""
    with Server(tmp_path / "data") as unstarted:
        yield unstarted


@pytest.fixture
def browser():
    from playwright.sync_api import sync_playwright

    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("Browser tests need Chromium on the PATH.")
    loopback_only = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[loopback_only])
