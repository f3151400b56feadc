"""From listings to variants and models, and their costs, counts and purchases."""
