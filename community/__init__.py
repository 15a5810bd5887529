"""Members, communities, and what their searches teach."""
