"""Members as tests meet them: with a signed-in browser session and an API token."""

from functools import cached_property

from django.test import Client

from community.actions import credentials, joining, observing
from community.models import Member
from pages.hits import Hit
from tests.support.server import PASSWORD


class Actor:
    def __init__(self, member):
        self.name = member.username
        self.pk = member.pk

    @property
    def member(self):
        return Member.objects.get(pk=self.pk)

    @property
    def membership(self):
        return self.member.membership

    @cached_property
    def client(self):
        client = Client()
        client.force_login(self.member)
        return client

    @cached_property
    def api(self):
        token = credentials.create_token(self.member, "tests")
        return Client(headers={"Authorization": f"Bearer {token}"})

    def search(self, query, **parameters):
        """The API's reply."""
        response = self.api.get("/api/v1/search", {"q": query, **parameters})
        assert response.status_code == 200, response.content
        return response.json()

    def open(self, hit):
        """Open one of the API's hits."""
        response = self.api.post("/api/v1/opens", {"token": hit["token"]}, "application/json")
        assert response.status_code == 204, response.content

    def finds(self, query, url, title="A page", snippet=""):
        """Search and open a result, for tests in which the engine plays no part."""
        member = self.member
        search = observing.record_search(member, member.membership, query)
        observing.record_open(member, search.pk, Hit.clean(url, title, snippet))
        return search


def enrol(name, community, sharing="named", *, moderator=False):
    member = Member.objects.create_user(name, password=PASSWORD)
    joining.join(member, community, sharing, moderator=moderator)
    return Actor(member)
