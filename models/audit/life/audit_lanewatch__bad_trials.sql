-- One row per turn or save that was a bad trial of a fault, or of a version that got worse.

{% set no_id = lanewatch.null_as('text') %}
{% set shared = 'subject, install_id, measure, stack, lane, since_at, until_at' %}

with sought as (
    select
        {{ shared }},
        rule,
        slice_name,
        slice_value,
        {{ no_id }} as changed_version
    from {{ ref('audit_lanewatch__all_faults') }}
    where until_at > {{ lanewatch.evidence_start() }}

    union all

    select
        {{ shared }},
        {{ no_id }} as rule,
        {{ no_id }} as slice_name,
        {{ no_id }} as slice_value,
        version as changed_version
    from {{ ref('audit_lanewatch__version_changes') }}
    where change = 'worse'
),

faults as (
    select
        sought.*,
        bits.word,
        bits.lane_bit
    from sought
    left join {{ ref('int_lanewatch__lane_bits') }} as bits on sought.lane = bits.lane
),

calls as (
    select
        *,
        '' as install_id,
        stack as source,
        called_at as first_at
    from {{ ref('int_lanewatch__deliveries') }}
),

prompts as (
    select * from {{ ref('audit_lanewatch__prompt_trials') }}
),

{% for name, model in [
    ('offers', 'int_lanewatch__offer_turns'), ('traced_turns', 'stg_lanewatch__trace_turns'),
] %}
    {{ name }} as (
        select
            *,
            '' as install_id,
            stack as source,
            started_at as first_at
        from {{ ref(model) }}
    ),
{% endfor %}

results as (
    select
        *,
        saved_at as first_at
    from {{ ref('audit_lanewatch__save_results') }}
)

{#- An engine would copy these large tables if they had a name in the list above. -#}
{% set turns = ref('int_lanewatch__turns') | string %}
{% set parts = ref('int_lanewatch__turn_parts') | string %}
{% set is_of_turn = 'not trials.is_later and trials.turn_id is not null' %}
{% set in_stack = "faults.stack = coalesce(trials.stack, 'unknown')" %}
{% set of_source = 'faults.subject = trials.source' %}
{#- Each kind of trial, how it belongs to a fault, and when it is a bad one under each measure. -#}
{% set kinds = [
    (turns, in_stack, {
        'turns_without_lane': "trials.log_state = 'whole' and trials.loss_reason is null",
    }),
    (turns, of_source, dict.fromkeys(['damaged_turns', 'turns_with_lost_rows'], "trials.log_state <> 'whole'")),
    (parts, in_stack ~ ' and faults.word = trials.word and ' ~ is_of_turn, dict(
        dict.fromkeys(['chars_per_turn', 'chars_per_row', 'items_per_row'], '(trials.lane_mask & faults.lane_bit) <> 0'),
        failed_rows='(trials.failed_mask & faults.lane_bit) <> 0',
        truncated_rows='(trials.cut_mask & faults.lane_bit) <> 0',
        empty_rows='(trials.empty_mask & faults.lane_bit) <> 0',
    )),
    ('calls', in_stack ~ ' and faults.lane = trials.lane', lanewatch.bad_calls()),
    ('offers', in_stack ~ ' and faults.lane = trials.lane', {
        'turns_with_lane_gone': 'trials.is_gone',
        'turns_without_offer': 'not trials.is_offered',
        'turns_asking_in_vain': 'trials.is_asked_in_vain',
    }),
    ('traced_turns', in_stack, {'turns_with_garbled_system': 'trials.unrendered_chars > 0'}),
    ('prompts', 'faults.measure = trials.measure and faults.subject in (trials.subject, trials.stack)', dict.fromkeys([
        'turns_losing_instructions', 'turns_without_instructions', 'turns_without_history',
        'turns_repeating_history', 'turns_with_cut_prompt', 'turns_with_failed_model',
    ], 'trials.is_bad')),
    ('results', of_source, {
        'empty_saves': 'trials.empty_saves = 1',
        'saves_without_memory': 'trials.saves_without_memory = 1',
        'barren_saves': 'trials.saves_without_memory = 1',
        'saves_short_of_facts': 'trials.saves_short_of_facts = 1',
        'memories_per_save': 'trials.memories_per_save is not null',
    }),
] %}
{% for rows, belongs, is_bad in kinds %}
    {% set is_save = rows == 'results' %}
    select
        faults.rule,
        faults.changed_version,
        faults.subject,
        faults.install_id,
        {{ no_id if is_save else 'trials.turn_id' }} as turn_id,
        {{ 'trials.save_id' if is_save else no_id }} as save_id,
        trials.first_at as hit_at
    from faults
    inner join {{ rows }} as trials on faults.install_id = trials.install_id and {{ belongs }}
    where
        faults.measure in (
            {% for measure in is_bad %}
                '{{ measure }}'{{ ',' if not loop.last }}
            {% endfor %}
        )
        and case faults.measure
            {% for measure, condition in is_bad.items() %}
                when '{{ measure }}' then {{ condition }}
            {% endfor %}
        end
        and {{ 'trials.last_at' if rows in (turns, parts) else 'trials.first_at' }}
        >= faults.since_at and trials.first_at <= faults.until_at
        and coalesce(faults.slice_value = {{ lanewatch.value_of_slice(
            'faults.slice_name', 'trials.source', 'trials.slices', 'trials.size_band' if is_save else 'null'
        ) }}, true)
        {% if not is_save %}
            and (faults.changed_version is null or faults.changed_version = trials.version)
        {% endif %}
        {% if 'turns_without_lane' in is_bad %}
            and not exists (
                select 1 from {{ parts }} as parts
                where
                    parts.install_id = trials.install_id and parts.turn_id = trials.turn_id
                    and not parts.is_later
                    and parts.word = faults.word and (parts.lane_mask & faults.lane_bit) <> 0
            )
        {% endif %}
    {{ 'union all' if not loop.last }}
{% endfor %}
