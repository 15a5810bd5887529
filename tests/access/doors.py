"""Every way into Kith, and who may pass. A route that is missing here fails the suite."""

from dataclasses import dataclass

from tests.access.world import PUBLIC_URL

OWNER = frozenset({"owner"})
COMMUNITY = OWNER | {"colleague"}
MEMBERS = COMMUNITY | {"outsider", "removed"}
EVERYONE = MEMBERS | {"deactivated", "anonymous"}
NOBODY = frozenset()


@dataclass(frozen=True)
class Door:
    request: str  # With the names of World.ids in braces
    audience: frozenset
    body: object = None
    is_api: bool = False


def doors(audience, *requests, is_api=False):
    """Each request is "METHOD path", or that and a body."""
    pairs = [(request, None) if isinstance(request, str) else request for request in requests]
    return [Door(request, audience, body, is_api) for request, body in pairs]


PAGES = [
    *doors(
        EVERYONE,
        "GET /health",
        "GET /opensearch.xml",
        "GET /suggest?q=zan",
        "GET /api/v1/docs",
        "GET /join/{invitation_token}/",
        "GET /accounts/login/",
        "GET /accounts/inactive/",
        "GET /accounts/oidc/cancelled/",
        "GET /accounts/password/reset/1-guess/",
        "GET /accounts/password/reset/done/",
    ),
    *doors(
        NOBODY,
        "GET /setup/guess/",
        "POST /peer/v1/experts",
        "POST /peer/v1/rendezvous",
        "GET /admin/",
        "GET /accounts/oidc/sso/login/",
        "GET /accounts/oidc/sso/login/callback/",
    ),
    *doors(
        MEMBERS,
        "GET /",
        "GET /search?q=bees",
        "GET /search?q=bees&tab=community",
        "GET /search?q=bees&tab=mine",
        "GET /search?q=!p+bees",
        "GET /welcome/",
        "GET /status/",
        "GET /searches/",
        "POST /searches/forget/",
        "GET /questions/",
        "GET /settings/",
        "GET /settings/private/",
        "GET /settings/tokens/",
        "GET /settings/search/",
        ("POST /settings/search/sites/", {"site": "example.org", "effect": "block"}),
        "GET /accounts/logout/",
        "GET /accounts/password/",
        "GET /accounts/password/changed/",
        "GET /accounts/password/none/",
        "GET /history/",
        "GET /history/?q=bees",
        "GET /history/forget/",
        ("POST /history/forget/site/", {"site": "example.org"}),
        "POST /history/forget/time/",
        "POST /history/expiry/",
        "GET /history/save/",
        "GET /history/extension/",
        "GET /history/extension/kith-chrome.zip",
        "GET /interests/",
        "POST /interests/ties/",
        "GET /imports/",
        "GET /account/",
        "GET /account/kith.json",
        "GET /account/kith-bookmarks.html",
        "GET /account/delete/",
    ),
    *doors(
        COMMUNITY,
        "GET /search?q=bees&community={slug}",
        "GET /c/{slug}/",
        "GET /c/{slug}/share/",
        "GET /c/{slug}/me/",
        ("POST /c/{slug}/me/expertise/", {"word": "bees"}),
        "POST /c/{slug}/links/{key}/retract/",
        "GET /c/{slug}/people/",
        "GET /c/{slug}/people/{third}/ask/",
        "POST /c/{slug}/switch/",
        "GET /c/{slug}/leave/",
    ),
    *doors(
        OWNER,
        "GET /open?t={ticket}",
        "GET /result?t={ticket}",
        "GET /c/{slug}/moderation/",
        "POST /c/{slug}/pins/{pin}/unpin/",
        "POST /c/{slug}/links/{key}/remove/",
        "POST /c/{slug}/links/{key}/restore/",
        "GET /c/{slug}/sites/",
        "GET /c/{slug}/sites/{site}/",
        "POST /c/{slug}/sites/{site}/read/",
        "POST /c/{slug}/sites/{site}/remove/",
        "GET /c/{slug}/invitations/",
        "POST /c/{slug}/invitations/{invitation}/withdraw/",
        ("POST /settings/search/sites/", {"site": "example.org", "community": "{slug}"}),
        "POST /searches/{search}/forget/",
        "POST /searches/{search}/links/{link}/",
        "GET /questions/{answered}/",
        "GET /questions/{received}/",
        "POST /questions/{answered}/share/",
        "POST /questions/{answered}/delete/",
        "POST /notices/{notice}/dismiss/",
        "POST /settings/tokens/{api_token}/revoke/",
        "POST /settings/search/bangs/{bang}/delete/",
        "POST /history/{page}/forget/",
        "GET /interests/{interest}/",
        ("POST /interests/{interest}/rename/", {"name": "Bees"}),
        "POST /interests/{interest}/pin/",
        "POST /interests/{interest}/mute/",
        ("POST /interests/{interest}/merge/", {"into": "{other_interest}"}),
        "POST /interests/{interest}/forget/",
        "GET /interests/pages/{page}/",
        ("POST /interests/pages/{page}/move/", {"into": "{interest}"}),
        "GET /imports/{import}/",
        "GET /imports/{import}/skipped/",
        "POST /imports/{import}/reading/",
        "POST /imports/{import}/undo/",
        "GET /imports/{import}/folders/",
        "GET /imports/{import}/share/?community={slug}",
    ),
]

CALLS = [
    *doors(
        MEMBERS,
        "GET /status",
        "GET /me",
        ("PUT /me/private", {"private_words": [], "private_sites": []}),
        "GET /search?q=bees",
        "GET /suggestions?q=zan",
        "GET /searches",
        "GET /questions",
        "GET /site-rules",
        ("PUT /site-rules", {"site": "example.org", "effect": "block"}),
        "GET /bangs",
        ("PUT /bangs", {"name": "x", "template": "https://example.org/%s"}),
        "GET /imports",
        "POST /imports",
        ("POST /visits", []),
        ("POST /visits/check", {"url": PUBLIC_URL}),
        "GET /history",
        f"DELETE /history?url={PUBLIC_URL}",
        "GET /history/search?q=bees",
        "DELETE /history/site?site=example.org",
        "DELETE /history/time?everything=true",
        "GET /history/expiry",
        ("PUT /history/expiry", {"days": 30}),
        "GET /export",
        "GET /export?kind=bookmarks",
        "GET /interests",
        is_api=True,
    ),
    *doors(
        COMMUNITY,
        "GET /search?q=bees&community={slug}",
        "GET /site-rules?community={slug}",
        ("POST /shares", {"url": PUBLIC_URL, "community": "{slug}"}),
        "GET /communities/{slug}",
        "GET /communities/{slug}/people",
        ("POST /communities/{slug}/questions", {"to": "third", "text": "Why?"}),
        ("PATCH /communities/{slug}/me", {"sharing": "none"}),
        "DELETE /communities/{slug}/me?links=keep",
        "GET /communities/{slug}/me/links",
        f"DELETE /communities/{{slug}}/me/links?url={PUBLIC_URL}",
        "GET /communities/{slug}/me/subjects",
        ("POST /communities/{slug}/me/subjects", {"word": "bees", "confirmed": True}),
        is_api=True,
    ),
    *doors(
        OWNER,
        ("POST /opens", {"token": "{ticket}"}),
        ("POST /verdicts", {"token": "{ticket}", "useful": True}),
        "DELETE /searches/{search}",
        "DELETE /bangs/{bang}",
        "GET /imports/{import}/skipped",
        ("PATCH /imports/{import}", {"reads_pages": False}),
        "DELETE /imports/{import}",
        ("PUT /site-rules", {"site": "example.org", "effect": "block", "community": "{slug}"}),
        ("POST /communities/{slug}/pins", {"url": PUBLIC_URL, "words": "wax"}),
        "DELETE /communities/{slug}/pins/{pin}",
        ("PUT /communities/{slug}/removals", {"url": PUBLIC_URL, "removed": True}),
        ("POST /communities/{slug}/invitations", {}),
        ("POST /questions/{received}/answer", {"note": "So."}),
        ("POST /questions/{answered}/share", {}),
        "DELETE /questions/{answered}",
        is_api=True,
    ),
]

# Live regions: the key in World.ids, if there is one, and the audience.
WATCHES = {
    "notices": ("", MEMBERS),
    "interests": ("", MEMBERS),
    "results": ("{search}", OWNER),
    "sites": ("{slug}", OWNER),
    "import": ("{import}", MEMBERS),  # To anyone but its owner, it looks undone.
}
