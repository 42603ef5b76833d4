"""One module for each command: arguments in, an Output out."""
