"""Recording, reading and forgetting the pages that a member visits."""
