"""Integration over the whole prior, in NumPy and SciPy alone."""
