"""Makes the models of Sea Creatures."""
