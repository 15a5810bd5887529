import gzip
import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from community.actions import sharing
from community.models import Member, Open
from tests.recommending.acts import ask, listed, people, url
from tests.support.cast import enrol


def line(**changes):
    fields = {"t": "2024-05-31T09:30:00Z", "member": "zoë", "query": "café", "url": url("cafe")}
    return json.dumps(fields | {"title": "Cafés"} | changes, ensure_ascii=False)


CLEAN = f"{line()}\n{line(member='max', query='bees', url=url('hive'), title=None)}\n"


@pytest.fixture
def load(lab, tmp_path):
    def run(content, *options):
        path, out = tmp_path / "log", StringIO()
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        call_command("load_log", path, "--community", "lab", *options, stdout=out, stderr=out)
        return out.getvalue()

    return run


def stored():
    fields = "membership__member__username", "search__text", "link__url", "link__title", "at"
    return sorted((*row[:-1], row[-1].isoformat()) for row in Open.objects.values_list(*fields))


def test_a_loaded_log_is_recommended_at_once_and_names_nobody(load, ada):
    assert listed(ada, "café") == []

    assert load(CLEAN) == "Loaded 2 opens into lab; 0 were there already and 0 skipped.\n"

    assert [(item.link.url, item.by) for item in ask(ada, "cafe").links] == [(url("cafe"), [])]
    assert not Member.objects.get(username="zoë").has_usable_password()


def test_members_are_named_on_request_but_their_own_choice_stands(load, lab, ada):
    enrol("shy", lab, "anonymous")
    enrol("quiet", lab, "none")

    said = load("\n".join(line(member=name) for name in ["zoë", "SHY", "quiet"]), "--sharing=named")

    assert people(ada, "café") == ["zoë"]
    assert [row[0] for row in stored()] == ["shy", "zoë"]
    assert "line 3: quiet has not chosen to share" in said


def test_loading_twice_changes_nothing(load):
    load(CLEAN + CLEAN)
    before = stored()

    assert load(CLEAN).startswith("Loaded 0 opens into lab; 2 were there already")
    assert stored() == before
    assert len(before) == 2


@pytest.mark.parametrize(
    "saved",
    [
        gzip.compress(CLEAN.encode()),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", " \n\n").strip(),
        CLEAN.replace("\n", "\n\ufeff"),
        CLEAN.replace("T09:30:00Z", " 09:30"),
        CLEAN.replace("09:30:00Z", "11:30:00+02:00"),
        CLEAN.replace('"2024-05-31T09:30:00Z"', "1717147800"),
        CLEAN.replace('"2024-05-31T09:30:00Z"', "1717147800000"),
    ],
    ids=lambda _: "",
)
def test_a_file_reads_the_same_however_it_was_saved(load, saved):
    load(saved)

    assert stored() == [
        ("max", "bees", url("hive"), "example.org", "2024-05-31T09:30:00+00:00"),
        ("zoë", "café", url("cafe"), "Cafés", "2024-05-31T09:30:00+00:00"),
    ]


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        ("{not json", "not one whole JSON object"),
        ("[1, 2]", "not one whole JSON object"),
        ("[" * 5000, "not one whole JSON object"),
        ('{"t": 1717147800}', "has no 'member'"),
        (line(t="01/02/2024"), "not a time"),
        (line(t="2999-01-01T00:00:00Z"), "in the future"),
        (line(query=["a"]), "'query' is not text"),
        (line(query=" "), "1 to 500 characters"),
        (line(query="!p divorce"), "private"),
        (line(member="two words"), "name will not do"),
        (line(url="javascript:alert(1)"), "must start with http"),
        (line(url="https://me:hunter2@example.org/"), "holds a secret"),
        (line(url="https://mail.example.org/inbox"), "personal page"),
        (line(title="x" * 300_000), "longer than 100,000 characters"),
        (line().encode("cp1252"), "not UTF-8"),
    ],
    ids=lambda _: "",
)
def test_a_bad_line_is_reported_by_number_and_the_rest_load(load, bad, reason):
    first, last = CLEAN.encode().splitlines()

    said = load(b"\n".join([first, bad if isinstance(bad, bytes) else bad.encode(), last]))

    report, summary = said.splitlines()
    assert report.startswith("Skipped line 2: ")
    assert reason in report
    assert summary == "Loaded 2 opens into lab; 0 were there already and 1 skipped."


def test_a_members_always_private_words_stay_out(load, ada):
    sharing.set_always_private(ada.member, ["café"], [])

    assert "line 3: Its member keeps it private" in load(CLEAN + line(member="ada", title=""))
    assert not ada.member.searches.exists()


def test_a_file_that_is_cut_short_keeps_its_good_lines_and_says_so(load):
    with pytest.raises(CommandError, match="cut short at line 3"):
        load(gzip.compress(CLEAN.encode())[:-4])

    assert len(stored()) == 2


@pytest.mark.parametrize("content", ["", "t,member,query,url\n", b"\x00\xff\x10" * 9])
def test_a_file_of_another_kind_is_refused(load, content):
    with pytest.raises(CommandError, match=r"No line could be loaded|damaged"):
        load(content)


def test_a_log_does_not_move_a_members_searches_to_its_community(load, ada, oz):
    load(line(member="oz"))

    oz.finds("bees", url("hive"))

    assert listed(ada, "café") == ["cafe"]
    assert listed(ada, "bees") == []
