"""True and false, as the macro `parse_flag` reads them."""

from lanewatch.project.package import macro_value


def parse_flag(text: str | None) -> bool | None:
    word = (text or "").strip().lower()
    spellings = macro_value("spellings")
    return True if word in spellings["true"] else False if word in spellings["false"] else None
