"""The tools that a provider runs inside a model call. Only the model's reply records them."""

from collections.abc import Iterator
from typing import Any

from lanewatch.inputs.traces.conventions import ANY, Kind
from lanewatch.inputs.traces.steps import ModelCall
from lanewatch.inputs.traces.values import as_name, decoded, first

# The `type` of such a part in OpenTelemetry's conventions, and in Anthropic's and OpenAI's replies.
_TYPES = (
    *("server_tool_call", "server_tool_use", "mcp_tool_use", "mcp_call"),
    *("web_search_call", "file_search_call", "code_interpreter_call", "image_generation_call"),
)
_REPLIES = ANY.reply + ANY.result


def provider_calls(model: ModelCall) -> Iterator[dict[str, Any]]:
    """Their rows of `trace_calls`. What such a tool gives never leaves the model call."""
    if (reply := _reply_with_calls(model)) is None:
        return
    parts = list(_objects(decoded(reply)))
    failed = {str(first(part, ("tool_use_id", "id"))) for part in parts if _has_failed(part)}
    # The details of a call may repeat its type. They have no id.
    calls = (part for part in parts if part.get("type") in _TYPES and "id" in part)
    for number, call in enumerate(calls, 1):
        name = as_name(call.get("name") or call["type"].removesuffix("_call")) or "unnamed"
        is_failed = str(call["id"]) in failed if call["id"] else _has_failed(call)
        yield {
            "call_id": f"{model.span.span_id}-{number}",
            "span_id": model.span.span_id,
            "lane": f"{Kind.TOOL}:{name}",
            "is_failed": is_failed,
            "items_fetched": None if is_failed else 1,
            "is_cut_short": False,
        }


def _reply_with_calls(model: ModelCall) -> Any:
    for span in model.layers:
        for reply in filter(None, map(span.attributes.get, _REPLIES)):
            if any(map(str(reply).__contains__, _TYPES)):
                return reply
    return None


def _has_failed(part: dict[str, Any]) -> bool:
    return any(
        each.get("status") == "failed" or each.get("is_error") is True or each.get("error_code")
        for each in _objects(part)
    )


def _objects(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    for part in value if isinstance(value, list) else ():
        yield from _objects(part)
