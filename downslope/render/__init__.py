"""From results to marks, and from marks to pictures and files. Nothing here runs an optimizer."""
