"""Puts an event's programme on badges, whose wearers pick talks with no computer at hand."""

from readalike.picking.packing import Programme

__all__ = ["Programme"]
