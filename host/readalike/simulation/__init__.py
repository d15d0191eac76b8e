"""Crowds of badges on a modelled radio. Every badge runs the firmware's core from a real pack."""
