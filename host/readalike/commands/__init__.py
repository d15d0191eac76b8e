"""One module a command. Each parses and prints; the work is done in the rest of the package."""
