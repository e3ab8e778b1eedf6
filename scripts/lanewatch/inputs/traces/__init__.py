"""Read an agent's OpenTelemetry traces, and keep their names, times, sizes and counts.

    files, databases --> formats --> spans --> trace (steps, messages) --> delivery --> rows

`conventions` says where each framework keeps what. `reader` and `state` make the load incremental.
A large store is cut into `blocks`, which `workers` measure.
"""

from lanewatch.inputs.traces.load import load_traces
from lanewatch.inputs.traces.recognise import trace_format

__all__ = ["load_traces", "trace_format"]
