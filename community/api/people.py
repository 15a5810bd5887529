"""Colleagues, invitations and questions."""

from datetime import datetime
from typing import Annotated, Any

from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema, Status

from community import overview
from community.actions import asking, joining
from community.forms import AnswerForm, QuestionForm
from community.http import MemberRequest, membership_or_404, moderator_or_404
from community.models import Invitation, Question
from kith.forms import checked_by
from kith.schemas import DONE, NO_CONTENT, Id, Window

router = Router(tags=["people"])


class Person(Schema):
    name: str
    subjects: list[str]
    is_moderator: bool


class InvitationIn(Schema):
    once: bool = False


class InvitationOut(Schema):
    id: int
    link: str
    expires_at: datetime
    advice: str


class QuestionIn(Schema):
    to: str = Field(pattern=r"^[\w.@+-]+$")
    text: str


class Answer(Schema):
    url: str = ""
    title: str = ""
    note: str = ""


class QuestionOut(Answer):
    id: int
    asker: str = Field(validation_alias="asker.name")
    to: str = Field(validation_alias="colleague.name")
    text: str
    asked_at: datetime
    answered_at: datetime | None


@router.get("/communities/{slug}/people", response=list[Person])
def directory(request: MemberRequest, slug: str, window: Annotated[Window, Query(...)]) -> Any:
    """The members, by name."""
    return overview.directory(membership_or_404(request.user, slug).community)[window.rows]


@router.post("/communities/{slug}/invitations", response=InvitationOut)
def invite(request: MemberRequest, slug: str, body: InvitationIn) -> Invitation:
    """For moderators: make an invitation link."""
    return joining.invite(moderator_or_404(request.user, slug).community, once=body.once)


@router.get("/communities/{slug}/invitations", response=list[InvitationOut])
def invitations(request: MemberRequest, slug: str) -> Any:
    """For moderators: the invitation links that still work."""
    return moderator_or_404(request.user, slug).community.invitations.valid().order_by("-pk")


@router.delete("/communities/{slug}/invitations/{invitation_id}", response=NO_CONTENT)
def withdraw_invitation(request: MemberRequest, slug: str, invitation_id: Id) -> Status[None]:
    """For moderators: stop an invitation link from working."""
    community = moderator_or_404(request.user, slug).community
    get_object_or_404(community.invitations, pk=invitation_id).delete()
    return DONE


@router.post("/communities/{slug}/questions", response=QuestionOut)
def ask(request: MemberRequest, slug: str, body: QuestionIn) -> Question:
    """Send a question to a colleague."""
    membership = membership_or_404(request.user, slug)
    colleague = get_object_or_404(membership.colleagues, member__username__iexact=body.to)
    return asking.ask(membership, colleague, checked_by(QuestionForm, body.dict())["text"])


@router.get("/questions", response=list[QuestionOut])
def questions(request: MemberRequest, window: Annotated[Window, Query(...)]) -> Any:
    """Questions from and to the member, newest first."""
    return Question.objects.involving(request.user)[window.rows]


@router.post("/questions/{question_id}/answer", response=NO_CONTENT)
def answer(request: MemberRequest, question_id: Id, body: Answer) -> Status[None]:
    """Answer a question with a link, a note or both."""
    waiting = Question.objects.filter(colleague__member=request.user, answered_at=None)
    question = get_object_or_404(waiting, pk=question_id)
    cleaned = checked_by(AnswerForm, body.dict())
    asking.answer(question, cleaned.get("hit"), cleaned["note"])
    return DONE


@router.post("/questions/{question_id}/share", response=NO_CONTENT)
def share_answer(request: MemberRequest, question_id: Id) -> Status[None]:
    """Share the answer to one's own question with the community."""
    asking.share_answer(get_object_or_404(Question, asker__member=request.user, pk=question_id))
    return DONE


@router.delete("/questions/{question_id}", response=NO_CONTENT)
def delete_question(request: MemberRequest, question_id: Id) -> Status[None]:
    """Delete a question and its answer, for both people."""
    asking.delete(get_object_or_404(Question.objects.involving(request.user), pk=question_id))
    return DONE
