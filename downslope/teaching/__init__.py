"""Lessons, challenges, and the races in which a method shines or fails."""
