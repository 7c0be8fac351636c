"""The scores themselves: how they are spread, and whether they hold as risks."""
