from django.dispatch import Signal

# Asks the layer above which sites a member has blocked. Argument: member. Each receiver returns a
# function that says whether an Address is blocked.
asking_for_blocks = Signal()
