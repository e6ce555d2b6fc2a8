"""A visit: the dialogue carried out on a line, judged by the doorkeeper, and ending at a door."""
