{#-
    In a warehouse, before lanewatch_names is first made: a history of format 1 or 2 may have a title
    or a credential for a source or a stack. Each gets the stand-in that the rows now give it.
    The loader does the same in a standalone project. Spark's own tables cannot be updated.
-#}
{% macro clear_old_history() %}
    {% set journal, formats = ref('lanewatch_journal'), ref('lanewatch_state_format') %}
    {% set declared = lanewatch.declared_names() %}
    {% if not execute or target.type == 'spark' or load_relation(this) %}
        {{ return('') }}
    {% endif %}

    {% set form = lanewatch.name_form() %}
    {% set texts %}
        with lanes as (
            select distinct subject as lane from {{ journal }} where entry = 'status'
        ),

        subjects as (
            select distinct subject from {{ journal }}
            where entry in ('opened', 'cleared') and not {{ lanewatch.matches('topic', form.own_subjects) }}
                and subject not in (select lane from lanes)
                and exists (select 1 from {{ formats }} where format_version < 3)
        ),

        without_lanes as (
            select distinct left(subject, length(subject) - coalesce(length(lane) + 1, 0)) as written
            from subjects
            left join lanes on right(subject, length(lane) + 1) = '/' || lane
        )

        select
            written,
            case
                when {{ lanewatch.is_secret('written', may_be_hash=false) }}
                    then {{ lanewatch.stand_in('written', 'secret') }}
                else {{ lanewatch.stand_in('written', 'unnamed') }}
            end
        from without_lanes
        where ({{ lanewatch.matches('written', '[^!-~]') }} or {{ lanewatch.is_secret('written', may_be_hash=false) }})
            and written not in ({{ declared }})
        order by length(written) desc
    {% endset %}
    {% set found = run_query(texts) %}
    {% set has_preset = lanewatch.setting('preset') %}
    {% set earned = run_query(model.compiled_code) | map(attribute=0) | list if found else [] %}
    {% for written, stand_in in found if written not in earned and (not has_preset or stand_in.startswith('(secret')) %}
        {% set change = lanewatch.literal(written) ~ ', ' ~ lanewatch.literal(stand_in) %}
        update {{ journal }} set subject = replace(subject, {{ change }}), detail = replace(detail, {{ change }});
    {% endfor %}
{% endmacro %}
