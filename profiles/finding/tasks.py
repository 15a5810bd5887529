from datetime import timedelta

from kith.jobs import job
from profiles.finding.forgetting import Traces
from profiles.models.finding import Expiry


@job(every=timedelta(hours=1))
def expire_history() -> None:
    for member_id in list(Expiry.objects.values_list("member", flat=True)):
        # Read only now: the member may have chosen a longer time while others' history expired.
        if expiry := Expiry.objects.select_related("member").filter(member=member_id).first():
            Traces.expired(expiry.member, expiry.days).forget()
