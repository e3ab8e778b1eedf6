-- One row per rule: its severity, its fix, and why it cannot be checked, if it cannot.

{% set rules = [] %}
{% set needs = [] %}
{% for rule, spec in lanewatch.rule_catalog().items() %}
    {% do rules.append([rule, lanewatch.rule_severity(rule), spec.fix]) %}
    {% for need in spec.needs %}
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

inputs as (
    select * from {{ ref('stg_lanewatch__inputs') }}
    where status <> 'not_configured'
),

-- What the project asks for, whether or not it was found. Seeds are not here: a need for one is
-- unmet only if nothing is declared.
configured as (
    select input as setup from inputs
    union
    select 'stores' as setup from inputs
    union
    select 'traces' as setup from inputs
    where input = 'trace_turns'
    union
    select 'source' as setup from {{ ref('stg_lanewatch__scan_files') }}
    where file_count > 0
),

setups as (
    {{ lanewatch.literal_rows(
        {'need': 'text', 'setup': 'text'}, lanewatch.need_setups() | dictsort
    ) }}
),

-- An outage can be seen if a fault of any of its kinds can.
outage_needs as (
    select needs.rule
    from needs
    inner join capabilities on needs.need = capabilities.need
    where needs.rule in {{ lanewatch.outage_rules() }}
    group by needs.rule
    having bool_and(coalesce(capabilities.is_met, false))
),

all_capabilities as (
    select * from capabilities

    union all

    select
        'alarms' as need,
        'No lane or source of saves has enough rows to show a total loss.' as without_it,
        exists(select 1 from outage_needs) as is_met
),

unmet as (
    select
        needs.rule,
        capabilities.without_it,
        case when configured.setup is null then setups.setup end as never_configured,
        row_number() over (partition by needs.rule order by needs.place) as place
    from needs
    left join all_capabilities as capabilities on needs.need = capabilities.need
    left join setups on needs.need = setups.need
    left join configured on setups.setup = configured.setup
    where not coalesce(capabilities.is_met, false)
),

unconfigured as (
    select
        rule,
        never_configured,
        row_number() over (partition by rule order by place) as place
    from unmet
    where never_configured is not null
)

select
    rules.rule,
    rules.severity,
    rules.fix,
    unmet.rule is null as is_checked,
    unmet.without_it as why_not_checked,
    unconfigured.never_configured
from rules
left join unmet on rules.rule = unmet.rule and unmet.place = 1
left join unconfigured on rules.rule = unconfigured.rule and unconfigured.place = 1
