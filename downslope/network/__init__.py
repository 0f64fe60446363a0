"""Training a network with the same rules and the same loop as a race."""
