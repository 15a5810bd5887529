from django import template

from profiles.scouting import overview

register = template.Library()
register.filter("scouts", overview.scouts_of)
