"""What the core asks its shell to show and store. An event is a pair: one of these kinds, and a value."""

ALERT = "alert"  # a find: see explain.explain
MATCH = "match"  # an attention.Match, before the alert budget; only if Core.every_match is set
MEETING = "meeting"  # a wave or swap changed: see Meeting.view
CARD = "card"  # the other person's title, link and contact line
NOTICE = "notice"  # badges nearby use an unknown table, a newer format or another key
CROWD = "crowd"  # a table id, and (slot, summary) pairs to write into its crowd sample
SAVE = "save"  # Core.save() now holds something that should outlast a loss of power
