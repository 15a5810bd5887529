from profiles.models import finding, imports, interests, scouting
from profiles.models.history import Content, Page, Visit

__all__ = ["Content", "Page", "Visit", "finding", "imports", "interests", "scouting"]
