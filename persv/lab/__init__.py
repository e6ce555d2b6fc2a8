"""Training, calibration and evaluation. Nothing here runs at the door."""
