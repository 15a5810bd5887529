"""Times a running Kith through every interface, beside SearXNG if one is given."""
