"""Sites that a community has indexed: they answer members' searches, and advise their scouts."""

from community.experts.actions import add_site
from community.experts.consulting import consult
from community.experts.probes import Offer, Probe
from community.experts.searching import SiteMatch, search_sites

__all__ = ["Offer", "Probe", "SiteMatch", "add_site", "consult", "search_sites"]
