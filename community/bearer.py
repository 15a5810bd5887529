from django.http import HttpRequest
from ninja.security import HttpBearer

from community.actions.credentials import member_with_token
from community.http import spend_request
from community.models import Member


class BearerToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Member | None:
        member = member_with_token(token)
        if member:
            spend_request(member)
            request.user = member
        return member


bearer_token = BearerToken()
