"""The method of Csorba and Vajk: keyword lists chosen by precision, and one bit for each keyword present.

`training` makes a table from `counting`, `selection`, `layout` and `extension`. `table` and `matching` use
one, with NumPy alone. `baselines` are the paper's points of comparison, and `outline` describes a table.
"""
