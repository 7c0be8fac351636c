"""The score distributions and, for predicted probabilities, calibration and net benefit."""
