"""Events: one file that gives a crowd its table, channel and group key.

`file` reads and writes it, `membership` joins and leaves, and `outlook` is the organiser's report.
"""
