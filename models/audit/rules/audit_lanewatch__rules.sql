-- One row per rule: its severity, its fix, and why it cannot be checked, if it cannot.

{% set rules = [] %}
{% set needs = [] %}
{% for rule, (_, needed, fix) in lanewatch.rule_catalog().items() %}
    {% do rules.append([rule, lanewatch.rule_severity(rule), fix]) %}
    {% for need in needed %}
        {% do needs.append([rule, need, loop.index]) %}
    {% endfor %}
{% endfor %}

with rules as (
    {{ lanewatch.literal_rows({'rule': 'text', 'severity': 'text', 'fix': 'text'}, rules) }}
),

needs as (
    {{ lanewatch.literal_rows({'rule': 'text', 'need': 'text', 'place': 'integer'}, needs) }}
),

capabilities as (
    select * from {{ ref('audit_lanewatch__needs_inputs') }}
    union all
    select * from {{ ref('audit_lanewatch__needs_lanes') }}
    union all
    select * from {{ ref('audit_lanewatch__needs_captures') }}
    union all
    select * from {{ ref('audit_lanewatch__needs_shifts') }}
),

unmet as (
    select
        needs.rule,
        capabilities.without_it,
        row_number() over (partition by needs.rule order by needs.place) as place
    from needs
    left join capabilities on needs.need = capabilities.need
    where not coalesce(capabilities.is_met, false)
)

select
    rules.rule,
    rules.severity,
    rules.fix,
    unmet.rule is null as is_checked,
    unmet.without_it as why_not_checked
from rules
left join unmet on rules.rule = unmet.rule and unmet.place = 1
