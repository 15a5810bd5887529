"""A scout roams sites that nobody has vetted, so it shuns more links than a site's indexer does."""

import re
from urllib.parse import parse_qsl, quote, unquote, urlsplit

_LEAVING = re.compile(
    r"\b((log|sign) ?(out|off)|un ?subscribe\w*|opt ?out"
    r"|abmelden|ausloggen|d[eé]connexion|cerrar sesi[oó]n)\b"
)
_VERBS = frozenset(
    """accept activate add apply approve archive assign ban block buy cancel checkout claim clear
    close confirm create deactivate decline del delete deny deploy destroy disable discard
    disconnect dismiss downvote drop edit empty enable erase exec execute favorite flag flush follow
    hide invite join kill leave like lock mark merge move mute order pay publish purchase purge
    reboot register reject remove rename reopen reply reset resend restart restore retry revert
    revoke rollback rsvp run save send set shutdown star start stop submit subscribe switch toggle
    trash trigger undo unfollow unlink unlock unwatch update upvote verify vote
    wipe""".split()  # noqa: SIM905
)
_MAX_COMMAND_WORDS = 3  # A longer name is a headline, as in /how-to-delete-a-branch.
_DOCUMENT = re.compile(r"\.(x?html?|pdf)$")


def may_act(url: str, anchor: str = "") -> bool:
    """Whether merely fetching this could do something. When in doubt, it could."""
    parts = urlsplit(url)
    path = unquote(parts.path)
    parameters = parse_qsl(parts.query, keep_blank_values=True)
    names = [*path.split("/"), *(part for pair in parameters for part in pair), anchor]
    phrases = [_words(name) for name in names]
    if any(_LEAVING.search(" ".join(words)) for words in phrases):
        return True
    if _DOCUMENT.search(path.lower()) and not parameters:
        # A manual has pages such as sql-delete.html, but delete.html may be a script in disguise.
        return path.lower().rpartition("/")[2].partition(".")[0] in _VERBS
    return not _VERBS.isdisjoint(phrases[-1][:1]) or any(
        len(words) <= _MAX_COMMAND_WORDS and not _VERBS.isdisjoint(words) for words in phrases
    )


def shape_of(url: str) -> str:
    """What the addresses that one script generates have in common."""
    parts = urlsplit(url)
    # Quoted again, because PostgreSQL cannot store a NUL.
    names = sorted({quote(name) for name, _ in parse_qsl(parts.query, keep_blank_values=True)})
    return parts.netloc + re.sub(r"\d+", "0", f"{parts.path}?{'&'.join(names)}")


def _words(name: str) -> list[str]:
    """Takes apart delete_post, deletePost and delete-post.php alike."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
