"""From solutions/ to student notebooks, nbgrader sources and the HTML book."""
