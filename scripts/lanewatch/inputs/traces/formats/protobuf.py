"""OTLP as protobuf, read by OpenTelemetry's own classes into the shape of OTLP JSON."""

from contextlib import suppress
from typing import Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import DecodeError
from opentelemetry.proto.logs.v1.logs_pb2 import LogsData
from opentelemetry.proto.metrics.v1.metrics_pb2 import MetricsData
from opentelemetry.proto.trace.v1.trace_pb2 import TracesData

from lanewatch.files.json_records import parse_json


def parse_request(request: bytes) -> Any:
    """No field says which signal a request holds, but only the right one has its times."""
    if request.startswith(b"{"):  # A Collector puts JSON in frames too, if it compresses it.
        return parse_json(request)
    with suppress(DecodeError):
        traces = TracesData.FromString(request)
        scopes = (scope for batch in traces.resource_spans for scope in batch.scope_spans)
        spans = (span for scope in scopes for span in scope.spans)
        if any(span.start_time_unix_nano and len(span.trace_id) == 16 for span in spans):
            return MessageToDict(traces)
    with suppress(DecodeError):
        logs = LogsData.FromString(request)
        groups = (scope for batch in logs.resource_logs for scope in batch.scope_logs)
        records = (record for group in groups for record in group.log_records)
        if any(record.time_unix_nano or record.observed_time_unix_nano for record in records):
            return MessageToDict(logs)
    with suppress(DecodeError):
        if MetricsData.FromString(request).resource_metrics:
            return {}
    raise ValueError("it is no request")
