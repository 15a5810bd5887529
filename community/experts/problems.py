"""Why a site or a page was not indexed, and what a moderator can do about it.

Rows store the sentence that says why.
"""

from pages.crawling.sitemaps import NOT_A_SITEMAP
from pages.fetching import Reason

NO_TEXT = "The page has no text that Kith can read."
NO_INDEX = "The page asks search engines not to index it."
ELSEWHERE = "The page redirects to somewhere outside the address that you gave."
NO_ROOM = "The site has more pages than its limit."
# These tend to mend themselves.
PASSING = [
    reason.value
    for reason in (Reason.TIMEOUT, Reason.UNREACHABLE, Reason.STATUS, Reason.ROBOTS_UNAVAILABLE)
]

# Many sites have no sitemap, and that is no fault.
ABSENT = [Reason.GONE.value, NOT_A_SITEMAP]

_TOKEN = "Give Kith a read-only token or header for it under Change, or replace the one it has."
_WAIT = "Check that it opens in your browser. Kith will try again within the hour."

ADVICE = {
    Reason.SIGN_IN.value: _TOKEN,
    Reason.FORBIDDEN.value: _TOKEN,
    Reason.PRIVATE_NETWORK.value: "Once Kith has been restarted with it, press Read again.",
    Reason.ROBOTS.value: "Ask whoever runs the site to add the lines “User-agent: Kith” and "
    "“Allow: /” to its robots.txt. Kith looks at that file once a day.",
    **dict.fromkeys(PASSING, _WAIT),
    Reason.CERTIFICATE.value: "An administrator can add its authority to the server's trusted "
    "certificates, and restart Kith.",
    Reason.GONE.value: "Check the address. If it is wrong, remove the site and add it again.",
    NO_TEXT: "Kith runs no JavaScript. If the site needs it, add a plain export of it instead.",
    NO_INDEX: "Ask whoever runs the site to take “noindex” out of its robots meta tag.",
    ELSEWHERE: "Open it in your browser, and add the address where you end up instead.",
}
OTHERWISE = "Check the address in your browser, and add the page from which the others are linked."
