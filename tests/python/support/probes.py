"""Models that put the engine macros to values that the planted store does not hold."""

import json

# By probe: its expression over the text `v`, and each value with what must come of it.
PROBES = {
    "literal": (
        "v",
        {v: v for v in [
            "${env:HOME}", "$${x}", "\\", "\\u0041\\n", "it''s", "%s %(x)s", "$$;", "😀",
        ]},
    ),
    "integer": (
        "{{ lanewatch.try_integer('v') }}",
        {
            "12": "12", " -3 ": "-3", "+4": "4", "2.00": "2", "1e3": "1000", "2.5": None,
            str(2**63 - 1): str(2**63 - 1), str(2**63): None, "9" * 400: None, "1e99": None,
            "NaN": None, "-": None, "": None, "１２": None,
        },
    ),
    "time": (
        "{{ lanewatch.parse_time('v') }}",
        {
            "2000-02-29 10:00:00": "2000-02-29 10:00:00",
            "2026-8-9 1:02": "2026-08-09 01:02:00",
            "2026-08-29T10:00:00.9999999Z": "2026-08-29 10:00:00.999999",
            "2026-08-29 10:00:00." + "1" * 300: "2026-08-29 10:00:00.111111",
            "0001-01-01T00:00:00Z": "0001-01-01 00:00:00",
            "1900-02-29 10:00:00": None, "2026-04-31": None, "2026-08-29 10:61:00": None,
            "abcd-ef-gh ij:kl:mn": None, "2026-08-29T10:00:00xZ": None, "1" * 400: None,
            "1787997600\n": None, "now": None, "99/99/0000": None,
        },
    ),
    "zone": (
        "{{ lanewatch.zone_to_utc(lanewatch.try_local_time('v'), 'Europe/Paris') }}",
        {
            "2026-01-01 12:00:00": "2026-01-01 11:00:00",
            "2026-07-01 12:00:00": "2026-07-01 10:00:00",
            "2026-03-29 02:30:00": "2026-03-29 01:30:00",  # an hour that the clocks skip
            "2026-10-25 02:30:00": "2026-10-25 01:30:00",  # an hour that comes twice
        },
    ),
    "meaning": (
        "{{ lanewatch.meaning_of('v', {'yes': ['Échec*', '1%_\\\\']}, 'no') }}",
        {"ÉCHEC total": "yes", "échec": "yes", "echec": "no", "1%_\\": "yes", "1ab\\": "no"},
    ),
    "scalar": (
        "case when {{ lanewatch.is_json_object('j') }} "
        "then coalesce({{ lanewatch.json_scalar('j', 'k') }}, 'absent') end",
        {
            '{"k": "a\\"b"}': 'a"b', ' {"k": 12} ': "12", '{"k": true}': "true",
            '{"k": "[x"}': "[x",
            '{"k": "\\\\u0000", "other": "\\u0000"}': "\\u0000", '{"k": null}': "absent",
            '{"k": [1]}': "absent", '{"a": {"k": 1}}': "absent", '{"K": 1}': "absent",
            '{"k": 1} x': None, '{"k": 1}]': None, '{"k": 1}, {"k": 2}': None, "{'k': 1}": None,
            '{"k": "torn': None, "[1]": None, "": None, "[" * 30_000: None,
        },
    ),
    "names": (
        "replace({{ lanewatch.json_names_only('j') }}, ' ', '')",
        {
            '["a", {"lane": "b", "text": "private"}, {"name": "c"}]': '["a","b","c"]',
            '[1, null, ["a"], {"lane": 2}]': "[null,null,null,null]", "[]": "[]",
            '{"lane": "a"}': None, '["a"': None, '["a"]]': None, '"a"': None,
        },
    ),
}  # fmt: skip

_MODEL = """
{{{{ config(materialized='table') }}}}
{{% set rows = lanewatch.literal_rows({{'n': 'bigint', 'v': 'text'}}, fromjson({rows})) %}}
{{% set json = lanewatch.try_json({{'sql': 'v', 'type': 'text'}}) %}}
{{% set text = '(select n, ' ~ lanewatch.to_text('v')
    ~ ' as v from (' ~ rows ~ ') as given) as texts' %}}
select n, cast({expression} as {{{{ dbt.type_string() }}}}) as answer
from {{{{ lanewatch.with_columns(text, {{'j': json}}) }}}}
"""


def write_models(folder):
    for name, (expression, cases) in PROBES.items():
        rows = repr(json.dumps(list(enumerate(cases))))
        (folder / f"probe_{name}.sql").write_text(_MODEL.format(rows=rows, expression=expression))
