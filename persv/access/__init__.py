"""People, rules, challenges and the dialogue. Pure decisions: no I/O, no clock and no numpy."""
