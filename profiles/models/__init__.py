from profiles.models import imports, interests
from profiles.models.history import Content, Page, Visit

__all__ = ["Content", "Page", "Visit", "imports", "interests"]
