"""A turn's id as an address in the user's own tracing tool."""

import re
from urllib.parse import quote

# A trace with several turns gives each but the first the id of its agent's span too.
_LATER_TURN = re.compile(r"([0-9a-f-]{32,36})-[0-9a-f]{16}")


def turn_link(template: str | None, turn_id: str) -> str | None:
    """The setting's own check has made sure that the template is http or https, with its host."""
    if template is None:
        return None
    trace_id = found[1] if (found := _LATER_TURN.fullmatch(turn_id)) else turn_id
    link = template.replace("{turn_id}", quote(turn_id, safe=""))
    return link.replace("{trace_id}", quote(trace_id, safe=""))
