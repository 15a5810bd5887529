import json
import logging
import re

import pytest
from asgiref.sync import async_to_sync
from asgiref.testing import ApplicationCommunicator
from django.contrib import admin
from django.db import transaction
from django.urls import reverse

from kith.asgi import application
from kith.logs import DiscreetFormatter
from kith.models import Event, Job
from tests.access.doors import CALLS, EVERYONE, PAGES, WATCHES
from tests.access.routes import api_calls, page_routes
from tests.access.world import SECRET


def knock(world, name, door):
    """Whether they got in, and what they were sent. Nothing that they did is kept."""
    with transaction.atomic():
        response = world.send(getattr(world, name), door)
        body = b"".join(response).decode(errors="replace")
        transaction.set_rollback(True)
    sent_to_sign_in = re.match(r"/(accounts|admin)/login/", response.get("Location", ""))
    is_bad_ticket = response.status_code == 400 and "made for someone else" in body
    if sent_to_sign_in or is_bad_ticket or response.status_code in {401, 403, 404}:
        return False, body
    assert response.status_code <= 400, (door, name, body)  # 400 is a form left unfilled.
    return True, body


@async_to_sync
async def subscribe(cookie, watch, key):
    """The region's HTML, or None if the socket or the watch is refused."""
    headers = [(b"host", b"localhost"), (b"origin", b"http://localhost"), (b"cookie", cookie)]
    scope = {"type": "websocket", "path": "/ws/", "headers": headers}
    socket = ApplicationCommunicator(application, scope)
    await socket.send_input({"type": "websocket.connect"})
    html = None
    if (await socket.receive_output(20))["type"] == "websocket.accept":
        message = json.dumps({"watch": watch, "key": key})
        await socket.send_input({"type": "websocket.receive", "text": message})
        html = json.loads((await socket.receive_output(20))["text"]).get("html")
    await socket.send_input({"type": "websocket.disconnect", "code": 1000})
    await socket.wait(20)
    return html


def test_every_route_call_and_live_region_has_a_stated_audience(settings):
    def unknown(routes, requests):
        known = [request.partition("?")[0] for request in requests]
        patterns = {route: re.sub(r"\\{\w+\\}", "[^/]+", re.escape(route)) for route in routes}
        return [
            route
            for route, pattern in patterns.items()
            if not any(re.fullmatch(pattern, request) for request in known)
        ]

    assert unknown(page_routes(), [door.request.split()[1] for door in PAGES]) == []
    assert unknown(api_calls(), [door.request for door in CALLS]) == []
    assert set(WATCHES) == set(settings.LIVE_WATCHES)


@pytest.mark.parametrize("name", sorted(EVERYONE))
def test_each_door_admits_its_audience_and_shows_others_nothing_private(world, name, caplog):
    caplog.set_level(logging.WARNING)
    answers = {
        door.request + " " * door.is_api + str(door.body or ""): (door, *knock(world, name, door))
        for door in PAGES + CALLS
    }

    wrong = [key for key, (door, got_in, _) in answers.items() if got_in != (name in door.audience)]
    leaks = [key for key, (_, _, body) in answers.items() if SECRET in body.lower()]
    assert wrong == []
    if name == "owner":
        assert len(leaks) > 15  # So the search for it is a fair one.
    else:
        assert leaks == []
    assert SECRET not in "".join(map(DiscreetFormatter().format, caplog.records))


@pytest.mark.django_db(transaction=True)
def test_each_live_region_admits_its_audience_and_shows_others_nothing_private(world):
    for name in EVERYONE:
        cookie = getattr(world, name).client.cookies.output(attrs=[], header="", sep=";").encode()
        for watch, (key, audience) in WATCHES.items():
            html = subscribe(cookie, watch, key.format(**world.ids))

            assert (html is not None) == (name in audience), (name, watch)
            assert name == "owner" or SECRET not in (html or "").lower()


def test_admin_events_and_jobs_hold_nothing_private(world, admin_client):
    world.owner.api.post("/api/v1/visits", [{"url": f"https://{SECRET}.test/"}], "application/json")
    paths = ["/admin/"]
    for model in admin.site._registry:
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        paths.append(reverse(f"{name}_changelist"))
        for pk in model.objects.values_list("pk", flat=True):
            paths += [reverse(f"{name}_{view}", args=[pk]) for view in ["change", "delete"]]

    responses = {path: admin_client.get(path) for path in paths}

    assert sum(response.status_code == 200 for response in responses.values()) > 30
    assert [path for path, page in responses.items() if SECRET in page.text.lower()] == []
    assert SECRET not in repr([*Event.objects.values(), *Job.objects.values()])
