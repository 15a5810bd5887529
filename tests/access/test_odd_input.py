"""Every door again, with what no form of Kith's would send."""

import re
from dataclasses import replace
from urllib.parse import quote

from django.db import transaction

from tests.access.doors import CALLS, PAGES

HUGE = "9" * 30
# Half an emoji, as a script that cuts text sends it, and a character that PostgreSQL refuses.
ODD_TEXTS = ["bees \ud83d", "bees \x00"]
FORM_FIELDS = "url title note text words sites word name template site next email verdict".split()  # noqa: SIM905
OPTIONAL_FIELDS = {"title": "", "note": "", "community": "lab"}


def variants(door, ids):
    for name in re.findall(r"\{(\w+)\}", door.request):
        if isinstance(ids[name], int):
            yield replace(door, request=door.request.replace(f"{{{name}}}", HUGE))
    for name in re.findall(r"[?&](\w+)=", door.request):
        yield replace(door, request=f"{door.request}&{name}={quote(ODD_TEXTS[1])}")
    if not door.is_api:
        path = door.request.split()[1]
        body = dict.fromkeys(FORM_FIELDS, ODD_TEXTS[1])
        yield replace(door, request=f"POST {path}", body=body)
    elif isinstance(door.body, dict):
        extra = OPTIONAL_FIELDS if "url" in door.body else {}
        for name, value in (extra | door.body).items():
            for text in ODD_TEXTS:
                odd = [text] if isinstance(value, list) else text
                yield replace(door, body=door.body | {name: odd})


def test_no_door_answers_odd_input_with_a_server_error(world):
    crashes = []
    for door in PAGES + CALLS:
        for variant in variants(door, world.ids):
            with transaction.atomic():
                try:
                    b"".join(world.send(world.owner, variant))
                    world.owner.api.get("/api/v1/me").json()  # What was stored can be read.
                except Exception as error:
                    crashes.append(f"{variant.request} {variant.body!r}: {error!r}"[:200])
                transaction.set_rollback(True)

    assert not crashes, "\n".join(crashes)
