"""What the apps' API routes share."""

from typing import Annotated

from ninja import Field, Schema, Status

DONE = Status(204, None)
NO_CONTENT = {204: None}

Id = Annotated[int, Field(ge=0, lt=2**63)]


class Window(Schema):
    limit: int = Field(50, ge=1, le=1000)
    offset: int = Field(0, ge=0, le=10**9)

    @property
    def rows(self) -> slice:
        return slice(self.offset, self.offset + self.limit)
