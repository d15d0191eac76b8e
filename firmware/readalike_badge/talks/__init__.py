"""An event's programme on the badge: picking talks, building interests from them, and finds as QR codes.

Only `picked` stays in memory, and only if the pack holds a programme. docs/programme.md has the layouts.
"""
