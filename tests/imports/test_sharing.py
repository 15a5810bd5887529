"""Bookmarks reach colleagues only when the member has previewed them and pressed Share."""

import pytest

from community.actions.sharing import set_always_private
from community.models import Link, Membership, Open
from profiles.imports.views import LINKS_PER_PREVIEW
from tests.imports.support import bring, netscape, numbered, shown
from tests.support.html import soup

FOLDERS = """<DL>
<DT><H3>Work</H3><DL>
  <DT><A HREF="https://example.org/guide" TAGS="mytag">Guide</A><DD>My own note
  <DT><A HREF="https://example.net/draft">Draft</A>
</DL>
<DT><H3>Home</H3><DL><DT><A HREF="https://example.com/recipes">Recipes</A></DL>
</DL>"""


def boxes(response):
    labels = soup(response).select("main label.choice")
    return {next(label.stripped_strings): label.input["value"] for label in labels}


def preview_of(actor, content, folder):
    base = bring(actor, content).get_absolute_url()
    return f"{base}share/?community=lab&folder={boxes(actor.client.get(f'{base}folders/'))[folder]}"


@pytest.fixture
def preview(ada):
    return preview_of(ada, FOLDERS, "Work")


def test_only_the_ticked_links_of_the_chosen_folders_are_shared(ada, ben, preview):
    offered = boxes(ada.client.get(preview))
    assert list(offered) == ["Guide", "Draft"]
    assert not Link.objects.exists()
    elsewhere = ada.member.pages.get(title="Recipes").pk

    ada.client.post(preview, {"link": [offered["Guide"], elsewhere, "x"]})

    assert list(Open.objects.values_list("link__title", "link__snippet", "note")) == [
        ("Guide", "", "")
    ]
    assert "Guide" in shown(ben.client.get(ben.membership.community.get_absolute_url()))
    assert list(boxes(ada.client.get(preview))) == ["Draft"]


def test_a_link_that_has_become_private_is_neither_offered_nor_shared(ada, preview):
    offered = boxes(ada.client.get(preview))
    set_always_private(ada.member, [], ["example.net"])

    assert list(boxes(ada.client.get(preview))) == ["Guide"]
    ada.client.post(preview, {"link": list(offered.values())})
    assert Link.objects.get().title == "Guide"


def test_nothing_is_shared_by_a_member_who_shares_nothing_or_with_strangers(ada, oz, preview):
    ticked = {"link": list(boxes(ada.client.get(preview)).values())}
    Membership.objects.filter(member=ada.pk).update(sharing="none")

    assert ada.client.post(preview, ticked).status_code == 400
    assert ada.client.post(preview.replace("lab", "elsewhere"), ticked).status_code == 404
    assert not Link.objects.exists()


def test_a_long_folder_is_previewed_and_shared_in_parts(ada):
    preview = preview_of(ada, netscape(numbered(LINKS_PER_PREVIEW + 1)), "In no folder")
    first_part = boxes(ada.client.get(preview))

    rest = ada.client.post(preview, {"link": list(first_part.values())[:3]}, follow=True)

    assert Link.objects.count() == 3
    assert list(boxes(rest)) == [f"Page {LINKS_PER_PREVIEW}"]
