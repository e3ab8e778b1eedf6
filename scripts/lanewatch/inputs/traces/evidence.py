"""What is known of one call's result. `lane_calls` turns it into a verdict."""

from dataclasses import dataclass


@dataclass(slots=True)
class Evidence:
    """Once every item is found whole, nothing more is looked at, and the flags stay false."""

    items_whole: int = 0
    items_in_part: int = 0
    items_unclear: int = 0
    items_faint: int = 0
    """Documents of which a few words are in a system prompt, and nothing more."""
    other_system_chars: int | None = None
    """The size of the system prompts without the documents that they hold."""
    items_without_text: int = 0
    is_blanked: bool = False
    has_no_later_input: bool = False
    has_hidden_input: bool = False
    has_cut_input: bool = False
    has_missing_spans: bool = False
