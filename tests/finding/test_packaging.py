import io
import json
from zipfile import ZipFile

import pytest


def download(actor, browser, **headers):
    response = actor.client.get(f"/history/extension/kith-{browser}.zip", headers=headers)
    return ZipFile(io.BytesIO(response.content))


@pytest.mark.parametrize(("browser", "key"), [("chrome", "service_worker"), ("firefox", "scripts")])
def test_the_extension_may_at_first_read_only_kith_and_no_private_window(
    ada, settings, browser, key
):
    settings.BASE_URL = "https://kith.example:8443"

    archive = download(ada, browser)

    manifest = json.loads(archive.read("manifest.json"))
    assert set(manifest["background"]) == {key, "type"}
    assert manifest["host_permissions"] == ["*://kith.example/*"]
    assert manifest["incognito"] == "not_allowed"
    assert b'"https://kith.example:8443"' in archive.read("server.js")
    assert not ada.member.api_tokens.exists()


def test_a_server_with_many_names_gives_the_one_that_the_member_uses(ada, settings):
    settings.ALLOWED_HOSTS = ["*"]

    assert b'"http://desk:8000"' in download(ada, "chrome", host="desk:8000").read("server.js")
