"""Questions from one colleague to another."""

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from community.actions import notices, observing, sharing
from community.models import Member, Membership, Question
from community.privacy import is_private_text
from kith import jobs, live, ratelimit
from pages.hits import Hit
from pages.sensitive import holds_secret

QUESTIONS_PER_HOUR = 30


@transaction.atomic
def ask(asker: Membership, colleague: Membership, text: str) -> Question:
    ratelimit.spend("questions", asker.member_id, limit=QUESTIONS_PER_HOUR, seconds=3600)
    question, is_new = Question.objects.get_or_create(
        asker=asker, colleague=colleague, text=text, answered_at=None
    )
    if is_new:
        _tell(colleague, question)
    return question


@transaction.atomic
def answer(question: Question, hit: Hit | None, note: str) -> None:
    if hit and holds_secret(hit.address):
        raise ValidationError(
            "That address holds what looks like a secret, so Kith will not send it."
        )
    if hit:
        question.url, question.title = hit.url, hit.title
    question.note, question.answered_at, question.is_read = note, timezone.now(), False
    question.save()
    _refresh_notices(question.colleague)
    _tell(question.asker, question)


@transaction.atomic
def mark_read(question: Question, reader: Member) -> None:
    if reader.pk == question.awaited.member_id and not question.is_read:
        Question.objects.filter(pk=question.pk, answered_at=question.answered_at).update(
            is_read=True
        )
        _refresh_notices(question.awaited)


@transaction.atomic
def share_answer(question: Question) -> None:
    """Recommend the answer to anyone who searches as the asker asked."""
    asker = question.asker
    if not (question.hit and asker.member):
        raise ValidationError("Only an answer with a link can be shared.")
    search = None
    if not is_private_text(asker.member, question.text):
        search = observing.record_search(asker.member, asker, question.text, at=question.asked_at)
    note = question.note and f"A colleague’s answer: {question.note}"
    sharing.share_link(asker, question.hit, note, search=search)


@transaction.atomic
def delete(question: Question) -> None:
    question.delete()
    _refresh_notices(question.awaited)


def _tell(membership: Membership, question: Question) -> None:
    _refresh_notices(membership)
    if settings.SENDS_MAIL:
        jobs.enqueue("community.tasks.mail_question", question_id=question.pk)


def _refresh_notices(membership: Membership) -> None:
    if membership.member_id:
        live.publish(notices.notices_topic(membership.member_id))
