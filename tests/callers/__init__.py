"""People and telephones for calling `persv serve`. They share no code with the server, and know only what they hear."""
