"""A race as a file. Each format is a function from a race to bytes."""
