"""Reading a submitted notebook without running it, and mending its shape."""
