"""What the history tells its index and its agents. Each is sent inside the transaction."""

from django.dispatch import Signal

# There are new visits, or a page that they were waiting for is settled. Arguments: member_id.
visits_ready = Signal()

# These pages are new, or have a new title or text. Arguments: member_id, page_ids.
pages_changed = Signal()

# These pages are about to be deleted. Arguments: member_id, page_ids.
forgetting_pages = Signal()
