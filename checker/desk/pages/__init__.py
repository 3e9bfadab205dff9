"""One module for each part of the desk: what its pages show, and what its forms do."""
