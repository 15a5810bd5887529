from profiles.models import finding, imports, interests
from profiles.models.history import Content, Page, Visit

__all__ = ["Content", "Page", "Visit", "finding", "imports", "interests"]
