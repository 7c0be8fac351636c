"""Any number of cases, in bounded memory.

`prepare` reads them once, and `merging` gives them the one form that the analysis sees: blocks of
counted rows, in an order of their own. Every later step is a pass over those blocks.
"""
