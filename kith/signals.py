from django.dispatch import Signal

# The database is migrated and the port is bound. Receivers get `say`, which prints a line.
server_starting = Signal()

# This process has committed a job that is due, or an event. Polling would find them, but later.
job_queued = Signal()
event_published = Signal()
