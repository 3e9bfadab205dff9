"""The two-factor posterior: from data to draws, and what is derived from the draws."""
