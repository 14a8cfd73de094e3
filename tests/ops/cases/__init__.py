"""One module for each family of ops. Each has a list, CASES, of `Case` and `Fails`."""
