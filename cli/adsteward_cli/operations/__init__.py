"""What an operator does to an installation: check it, back it up and restore it."""
