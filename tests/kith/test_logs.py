import logging

from django.test import Client

from community.actions import opening
from kith.logs import DiscreetFormatter


def test_a_crash_is_logged_without_the_query_the_token_or_the_message(ada, monkeypatch, caplog):
    secret = "zeb" + "ra"

    def crash(*_):
        raise ValueError(secret)

    ada.finds(secret, f"https://example.org/{secret}", secret)
    token = ada.search(secret, web="false")["mine"][0]["token"]
    monkeypatch.setattr(opening, "open_result", crash)
    client = Client(raise_request_exception=False)
    client.force_login(ada.member)

    with caplog.at_level(logging.WARNING):
        response = client.get("/open", {"t": token, "q": secret})
        client.post(f"/join/{secret}/")

    log = "\n".join(map(DiscreetFormatter().format, caplog.records))
    assert response.status_code == 500
    assert "GET /open answered 500" in log
    assert "ValueError" in log
    assert secret not in log
    assert token not in log
