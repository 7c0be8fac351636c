"""The arithmetic: numpy and scipy only, with no files, text or plots."""
