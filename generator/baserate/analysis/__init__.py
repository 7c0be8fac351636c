"""Cases and options in, frozen results out: codes and numbers, and no sentences.

Start at `analyse`. It keeps the cases in `streaming`, gives each model a threshold in `thresholds`,
describes it in `models` (from `uncertainty`, `calibration` and `drift`), and ends in `verdict`.
"""
