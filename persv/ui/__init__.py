"""What people see: the kiosk, and the transcript of a played call."""
