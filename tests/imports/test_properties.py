"""What holds for every importer, on files that nobody thought of."""

import io
import json
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from profiles.imports import formats
from profiles.imports.formats import json_stream
from profiles.imports.formats.entries import Entry, RefusedError
from profiles.imports.vetting import vet
from profiles.models import Visit
from tests.imports import support
from tests.imports.support import CASES, WRITERS, Link, bring, case, numbered, undo

quick = settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
each_writer = pytest.mark.parametrize("write", WRITERS, ids=lambda write: write.__name__)

awkward = st.sampled_from(["&amp;", "&copy", '"', "'", ",", ";", "\n", "<a>", "]]>", "\\", " | "])
letters = st.characters(categories=["L", "N", "P", "S", "Zs"])
titles = st.lists(awkward | letters, max_size=8).map("".join)
tails = st.lists(st.sampled_from([*"a/?&=,;'(é茶", "%20", "&reg", "&amp;"]), max_size=8).map(
    "".join
)
links = st.builds(
    Link, tails.map("https://example.org/{}".format), titles, st.integers(10**9, support.NOON)
)


def read(folder, content):
    (folder / "file").write_bytes(content)
    with formats.opened(folder / "file") as contents:
        return [item for item in contents.items if isinstance(item, Entry)]


@each_writer
@quick
@given(written=st.lists(links, min_size=1, max_size=5))
def test_what_was_written_is_what_is_read(tmp_path, write, written):
    entries = read(tmp_path, write(written))

    assert [entry.url for entry in entries] == [link.url for link in written]
    if write is not support.url_list:
        assert [(entry.title.split(), entry.at) for entry in entries] == [
            (link.title.split(), datetime.fromtimestamp(link.at, UTC)) for link in written
        ]


@pytest.mark.parametrize("name", [*sorted(path.name for path in CASES.iterdir()), "zip"])
def test_a_damaged_file_is_read_or_refused_and_never_crashes(ada, tmp_path, name):
    sound = support.takeout_zip(numbered(3)) if name == "zip" else case(name)
    member = ada.member
    places = [place for place, byte in enumerate(sound) if byte]

    @quick
    @given(st.sampled_from(places), st.binary(max_size=4), st.sampled_from([0, 1, 4, 10**6]))
    def check(start, inserted, removed):
        with suppress(RefusedError):
            entries = read(tmp_path, sound[:start] + inserted + sound[start + removed :])
            assert len(list(vet(member, enumerate(entries, 1)))) == len(entries)

    check()


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)


@quick
@given(items=st.lists(values, max_size=6), chunk=st.integers(1, 20), cut=st.floats(0, 0.99))
def test_streamed_json_is_the_same_wherever_a_chunk_ends(monkeypatch, items, chunk, cut):
    monkeypatch.setattr(json_stream, "CHUNK_LENGTH", chunk)
    document = json.dumps(items, indent=1)

    assert list(json_stream.JsonStream(io.StringIO(document)).items()) == items
    with pytest.raises(RefusedError, match="cut short"):
        list(json_stream.JsonStream(io.StringIO(document[: int(len(document) * cut)])).items())


@contextmanager
def rolled_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


few_visits = st.builds(
    Link,
    st.sampled_from([link.url for link in numbered(3)]),
    at=st.integers(support.NOON, support.NOON + 2),
)
files = st.tuples(
    st.sampled_from([support.takeout, support.netscape]), st.lists(few_visits, min_size=1)
)


@settings(quick, max_examples=15)
@given(files=st.lists(files, min_size=2, max_size=3), order=st.randoms())
def test_the_history_is_always_the_union_of_the_imports_that_stand(ada, files, order):
    assert ada.client  # Signed in before the part that is rolled back
    with rolled_back():
        standing = {bring(ada, write(visits)): visits for write, visits in files}
        for source in [None, *order.sample(list(standing), len(standing))]:
            if source:
                del standing[source]
                undo(ada, source)
            expected = {(url, at) for visits in standing.values() for url, _, at in visits}
            stored = Visit.objects.values_list("page__url", "at")
            assert sorted((url, at.timestamp()) for url, at in stored) == sorted(expected)
            latest = {page.url: page.visited_at.timestamp() for page in ada.member.pages.all()}
            assert latest == dict(sorted(expected))
