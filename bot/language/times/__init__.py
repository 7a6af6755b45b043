"""Times as people type them.

`words` spells a text one way, `phrases` finds the pieces of time in it, `sentence` decides which
pieces say when and which belong to the subject, and `resolve` turns them into a moment or a
question. Nothing here reads the clock: every function is handed `now`.
"""
