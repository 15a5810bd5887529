"""What it takes to walk a site politely: its bounds, its sitemaps, and links best left alone."""
