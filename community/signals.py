"""What the community tells the layers above. Each is sent inside the action's transaction."""

from django.dispatch import Signal

# A member opened a result that may be remembered. Arguments: member, hit, search (or None).
result_opened = Signal()

# A member is forgetting these searches, which still exist. Arguments: member, searches.
forgetting_searches = Signal()
