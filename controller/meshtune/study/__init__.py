"""The loop that runs a study, and the public `Study`."""
