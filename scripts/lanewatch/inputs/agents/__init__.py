"""Read the logs of coding agents into the roles of traces. No text of theirs is kept.

    logs --> claude_code, codex --> session --> rows --> load

`settings` says what is declared, and `names` decides what may be kept of a name.
"""
