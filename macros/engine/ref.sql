{#-
    The `ref` of this package's models, and of no others. A model of a subject with no input is
    disabled, and an empty query stands in for it.

    Under --empty, dbt turns each relation into a query, which on PostgreSQL brings an alias and so
    cannot take ours. Only the inputs and the tests need that: the models in between are empty
    already, and the history must stay whole.
-#}
{% macro ref() %}
    {% set stand_in = lanewatch.empty_stand_in(varargs[0]) if not varargs[1:] %}
    {% if stand_in %}
        {{ return(stand_in) }}
    {% endif %}
    {% set parents_own = none if lanewatch.is_demo() else context.get(project_name, {}).get('ref') %}
    {% set relation = (parents_own or builtins.ref)(*varargs, **kwargs) %}
    {% set is_between = flags.EMPTY and model.resource_type == 'model' and varargs[:-1] in ((), ('lanewatch',)) %}
    {{ return(relation.render() if is_between and relation is not string else relation) }}
{% endmacro %}
