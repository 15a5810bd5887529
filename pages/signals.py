from django.dispatch import Signal

# The sentence model has been downloaded. What was stored without vectors can have them now.
model_arrived = Signal()
