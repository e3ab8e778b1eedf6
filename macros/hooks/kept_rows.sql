{#-
    What a parent sets at the top of its `models:` overrides a package's own config. The journal
    outlasts being made anew as a table, except on Spark, which drops the old one first.
-#}
{% macro require_lasting_history() %}
    {% set journal = graph.nodes['model.lanewatch.lanewatch_journal'].config %}
    {% set entries = graph.nodes['model.lanewatch.audit_lanewatch__journal_entries'].config %}
    {% set is_kept = (
        (journal.materialized, journal.incremental_strategy, journal.full_refresh) == ('incremental', 'append', false)
        if target.type == 'spark' else journal.materialized in ('incremental', 'table')
    ) %}
    {% if not is_kept or not entries.materialized.endswith('table') %}
        {% do exceptions.raise_compiler_error(
            'lanewatch would lose its history, so it has changed nothing. A `+materialized`, `+full_refresh` or'
            ~ ' `+incremental_strategy` under `models:` in dbt_project.yml reaches its models too. Move that'
            ~ ' setting down a level, under `' ~ project_name ~ ':`.'
        ) %}
    {% endif %}
{% endmacro %}


{#- Whether dbt is about to make this kept model's table anew. The model must then give its old rows too. -#}
{% macro replaces_kept_rows() %}
    {{ return(not is_incremental() and load_relation(this) is not none) }}
{% endmacro %}
