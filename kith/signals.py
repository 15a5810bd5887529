from django.dispatch import Signal

# The database is migrated and the port is bound. Receivers get `say`, which prints a line.
server_starting = Signal()

# This process has committed a job that is due. Polling would find it too, but later.
job_queued = Signal()
