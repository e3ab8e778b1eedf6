import pytest

from support.probes import PROBES


@pytest.mark.parametrize("probe", PROBES)
def test_awkward_values(run, probe):
    _, expected = PROBES[probe]
    assert dict(zip(expected, run.answers[probe], strict=True)) == expected
