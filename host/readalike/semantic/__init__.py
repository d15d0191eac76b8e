"""The semantic method: a sentence encoder on the host, and 30 bytes that keep most of what it saw."""
