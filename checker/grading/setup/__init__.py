"""Making a course, and a simulated class to try it with."""
