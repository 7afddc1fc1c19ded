"""Each family takes a random generator and returns a `Problem`."""
