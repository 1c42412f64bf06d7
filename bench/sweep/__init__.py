"""Every feature through every interface, on each shape at two sizes."""
