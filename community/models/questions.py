from django.db import models
from django.urls import reverse
from django.utils import timezone

from community.models.members import Member, Membership
from community.models.observations import MAX_NOTE_LENGTH, MAX_QUERY_LENGTH
from pages.addresses import MAX_URL_LENGTH
from pages.hits import MAX_TITLE_LENGTH, Hit


class QuestionQuerySet(models.QuerySet["Question"]):
    def involving(self, member: Member) -> "QuestionQuerySet":
        mine = [membership.pk for membership in member.all_memberships]
        return self.filter(models.Q(asker__in=mine) | models.Q(colleague__in=mine)).select_related(
            "asker__member", "asker__community", "colleague__member"
        )

    def unread_by(self, membership_ids: list[int]) -> "QuestionQuerySet":
        question = models.Q(colleague__in=membership_ids, answered_at=None)
        answer = models.Q(asker__in=membership_ids, answered_at__isnull=False)
        return self.filter(question | answer, is_read=False)


class Question(models.Model):
    """Between two colleagues. Nobody else sees it."""

    asker = models.ForeignKey(Membership, models.CASCADE, related_name="questions_asked")
    colleague = models.ForeignKey(Membership, models.CASCADE, related_name="questions_received")
    text = models.CharField(max_length=MAX_QUERY_LENGTH)
    asked_at = models.DateTimeField(default=timezone.now)

    url = models.CharField(max_length=MAX_URL_LENGTH, blank=True)
    title = models.CharField(max_length=MAX_TITLE_LENGTH, blank=True)
    note = models.CharField(max_length=MAX_NOTE_LENGTH, blank=True)
    answered_at = models.DateTimeField(null=True)

    is_read = models.BooleanField(default=False)  # The question, and then the answer

    objects = QuestionQuerySet.as_manager()

    class Meta:
        ordering = ["-asked_at"]

    def __str__(self) -> str:
        return f"Question {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("community:question", args=[self.pk])

    @property
    def awaited(self) -> Membership:
        """Whose turn it is to read."""
        return self.asker if self.answered_at else self.colleague

    @property
    def is_answer_shared(self) -> bool:
        shares = self.asker.opens.filter(is_share=True)
        return bool(self.hit and shares.filter(link__key=self.hit.address.key).exists())

    @property
    def hit(self) -> Hit | None:
        return Hit.clean(self.url, self.title) if self.url else None
