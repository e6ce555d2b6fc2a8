"""Voice access control for a door kiosk or a telephone line."""
