from datetime import timedelta

from django.conf import settings
from django.core.mail import send_mail
from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.template.loader import render_to_string
from django.utils import timezone

from community.actions import moderating
from community.models import Link, Pin, Question, Recommendation
from kith import jobs
from kith.jobs import PostponedError, job
from pages.crawling.reading import crawl
from pages.fetching import FetchError, HostBusyError, fetch

RECHECK_AFTER = timedelta(days=7)
RECHECKS_PER_HOUR = 200


@job()
def mail_question(question_id: int) -> None:
    question = Question.objects.filter(pk=question_id, is_read=False).first()
    reader = question.awaited.member if question else None
    if question and reader and reader.is_active and reader.email:
        context = {"question": question, "base_url": settings.BASE_URL}
        subject, _, body = render_to_string("community/question_mail.txt", context).partition(
            "\n\n"
        )
        send_mail(subject.strip(), body, None, [reader.email])


@job()
def title_link(link_id: int) -> None:
    link = Link.objects.recommendable().filter(pk=link_id).first()
    if link is None:
        return
    try:
        title = crawl(link.address).document.title
    except HostBusyError as busy:
        raise PostponedError(timedelta(seconds=busy.seconds)) from None
    except FetchError:
        return
    if title:
        moderating.supply_title(link, title)


@job(every=timedelta(hours=1))
def recheck_promoted_links() -> None:
    promoted = Recommendation.objects.filter(
        link=OuterRef("pk"), search__at__gt=OuterRef("checked_at")
    )
    pinned = Pin.objects.filter(link=OuterRef("pk"))
    due = Link.objects.filter(
        Exists(promoted) | Exists(pinned) | Q(is_gone=True),  # A page may come back.
        is_removed=False,
        checked_at__lt=timezone.now() - RECHECK_AFTER,
    )
    for link_id in due.order_by("checked_at").values_list("pk", flat=True)[:RECHECKS_PER_HOUR]:
        jobs.enqueue("community.tasks.recheck_link", bulk=True, link_id=link_id)


@job()
def recheck_link(link_id: int) -> None:
    link = Link.objects.filter(pk=link_id, is_removed=False).first()
    if link is None:
        return
    try:
        fetch(link.address)
    except HostBusyError as busy:
        raise PostponedError(timedelta(seconds=busy.seconds)) from None
    except FetchError as error:
        gone = error.is_gone or link.is_gone  # A timeout or a sign-in wall proves nothing.
    else:
        gone = False
    with transaction.atomic():
        moderating.set_gone(link, gone=gone)
        Link.objects.filter(pk=link.pk).update(checked_at=timezone.now())
