"""Training a semantic table: read the rows once, then fit the axes, the classifier and the vocabulary."""

from readalike.semantic.training.assemble import train

__all__ = ["train"]
