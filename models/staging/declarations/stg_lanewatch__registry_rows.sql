-- What the registry files say now: one row per seed that a file feeds (with no content), and one
-- per row that `lanewatch sync` would write to it. `problem` is why a file cannot be read.

{% if lanewatch.is_standalone() %}
    select
        path,
        seed,
        content,
        problem
    from {{ lanewatch.loaded_table('registry_rows') }}
{% else %}
    {{ lanewatch.literal_rows(
        {'path': 'text', 'seed': 'text', 'content': 'text', 'problem': 'text'}, []
    ) }}
{% endif %}
