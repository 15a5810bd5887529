"""What the community tells the layers above. Most are sent inside the action's transaction."""

from django.dispatch import Signal

# A member opened a result that may be remembered. Arguments: member, hit, search (or None).
result_opened = Signal()

# A member is forgetting these searches, which still exist. Arguments: member, searches.
forgetting_searches = Signal()

# A member is about to be deleted. Sent before the transaction, so that whatever is large can go in
# short ones of its own. Arguments: member.
deleting_member = Signal()
