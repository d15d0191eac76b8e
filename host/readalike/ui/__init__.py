"""The local pages: `explorer` for documents, topics and virtual badges, and `desk` for an event's attendees.

`server` guards and serves either one. `static/` is what the browser runs: plain modules with no build step.
"""
