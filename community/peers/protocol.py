"""The messages that cross between servers. See docs/pairing.md."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints

Kind = Literal["experts", "rendezvous"]

PATH = "/peer/v1"
MAX_TERMS = 100
MAX_TERM_LENGTH = 100
MAX_OFFERS = 50
MAX_REQUEST_BYTES = 2**16
MAX_REPLY_BYTES = 2**21
VISITS_PER_MINUTE = 60

Term = Annotated[str, StringConstraints(min_length=1, max_length=MAX_TERM_LENGTH)]
Share = Annotated[float, Field(ge=0, le=1, allow_inf_nan=False)]


class Visit(BaseModel):
    terms: dict[Term, Share] = Field(max_length=MAX_TERMS)
    limit: int = Field(20, ge=1, le=MAX_OFFERS)


class Offered(BaseModel):
    url: str
    title: str
    snippet: str = ""
    text: str = ""
    similarity: Share


class Reply(BaseModel):
    offers: list[Offered] = Field(max_length=MAX_OFFERS)
