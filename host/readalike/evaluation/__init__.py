"""How well a table matches: the measures, the methods it is compared with, and the report."""
