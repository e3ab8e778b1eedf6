"""The figures of a load of files beside a bare `json.loads` pass, as Markdown."""

from benchmark.build import Build

_MAX_PEAK_GB = 1.5
_LOAD = "model.lanewatch.lanewatch_load"


def load_table(title: str, bare: float, first: Build, nightly: Build, max_ratio: float) -> str:
    ratio = first.node_seconds[_LOAD] / bare
    peak = max(first.peak_bytes, nightly.peak_bytes) / 1e9
    rows = [
        ("", title, "Target"),
        ("---", "---", "---"),
        ("Bare `json.loads` pass", f"{bare:.1f} s", ""),
        ("First load", f"{first.node_seconds[_LOAD]:.1f} s", ""),
        ("First load, in bare passes", f"{ratio:.2f}", _target(ratio, max_ratio)),
        ("First build", f"{first.seconds:.1f} s", ""),
        ("Load after a thirtieth more", f"{nightly.node_seconds[_LOAD]:.1f} s", ""),
        ("Nightly", f"{nightly.seconds:.1f} s", ""),
        ("Peak memory", f"{peak:.2f} GB", _target(peak, _MAX_PEAK_GB)),
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _target(measured: float, limit: float) -> str:
    return f"at most {limit}: {'met' if measured <= limit else '**missed**'}"
