{#-
    The `name` and `dtype` of each column of whatever a role can be mapped to: a relation of any kind,
    or a query in brackets. A relation that does not exist has none.
-#}
{% macro columns_of(relation) %}
    {% if relation is string %}
        {{ return(lanewatch.query_columns('select * from ' ~ relation ~ ' as mapped')) }}
    {% elif relation.is_cte %}
        {{ return(lanewatch.query_columns(lanewatch.ephemeral_query(relation))) }}
    {% endif %}
    {{ return(lanewatch.relation_columns(relation)) }}
{% endmacro %}


{#-
    A query with the columns of an ephemeral model. dbt adds such a model's SQL only after this one
    has compiled, so it is rendered here once more. The rows are still read through the real `ref`.
-#}
{% macro ephemeral_query(relation) %}
    {% set ctes = {} %}
    {% for id in model.depends_on.nodes if id in graph.nodes %}
        {% if lanewatch.cte_name(graph.nodes[id]) == relation.identifier %}
            {% do lanewatch.gather_ctes(graph.nodes[id], ctes) %}
        {% endif %}
    {% endfor %}
    {{ return('with ' ~ ctes.values() | join(', ') ~ ' select * from ' ~ relation.identifier) }}
{% endmacro %}


{% macro gather_ctes(node, ctes) %}
    {% if node.config.materialized == 'ephemeral' and node.unique_id not in ctes %}
        {% for id in node.depends_on.nodes if id in graph.nodes %}
            {% do lanewatch.gather_ctes(graph.nodes[id], ctes) %}
        {% endfor %}
        {#- dbt's own `ref` would refuse what is no parent of the running model. -#}
        {% set sql = render('{% set ref = lanewatch.ref_in_graph %}' ~ node.raw_code) %}
        {% do ctes.update({node.unique_id: lanewatch.cte_name(node) ~ ' as (' ~ sql ~ '\n)'}) %}
    {% endif %}
{% endmacro %}


{#- What `ref` gives in a model of the root project. -#}
{% macro ref_in_graph() %}
    {% set found = {} %}
    {% for node in graph.nodes.values() if node.name == varargs[-1] and node.resource_type != 'test' %}
        {% set version = kwargs.get('v') or kwargs.get('version') or node.get('latest_version') %}
        {% do found.update({node.package_name: node}) if node.get('version') | string == version | string %}
    {% endfor %}
    {% set node = found.get(varargs[0] if varargs[1:] else project_name) or found.values() | first %}
    {% if node.config.materialized == 'ephemeral' %}
        {{ return(api.Relation.create(type='cte', identifier=lanewatch.cte_name(node)).quote(identifier=false)) }}
    {% endif %}
    {{ return(lanewatch.built_relation(node)) }}
{% endmacro %}


{% macro cte_name(node) %}
    {{ return(api.Relation.add_ephemeral_prefix(node.alias)) }}
{% endmacro %}
