-- One row per input with unreadable rows: the commonest cause, and what to do about it.

with health as (
    select * from {{ ref('lanewatch', 'source_health') }}
    where recent_unreadable_rows > 0
),

causes as (
    select
        unreadable.input,
        unreadable.input || '.' || unreadable.column_name as place,
        unreadable.form,
        unreadable.is_garbled,
        nullif(unreadable.shape, '') as shape,
        row_number() over (
            partition by unreadable.input
            order by count(*) desc, unreadable.column_name, nullif(unreadable.shape, '') nulls last
        ) as frequency_rank
    from {{ ref('stg_lanewatch__unreadable_values') }} as unreadable
    inner join health on unreadable.input = health.input
    group by
        unreadable.input, unreadable.column_name, unreadable.form, unreadable.is_garbled,
        nullif(unreadable.shape, '')
)

select
    input,
    case
        when form = 'id'
            then place || ' holds bytes that are no text. Map it to {sql: hex(...)}.'
        when form = 'name'
            then
                place || ' holds what is no name, such as a sentence, a URL or an error.'
                || ' Declare it if it is one, or map another column.'
        when form = 'names'
            then place || ' holds what is no JSON array of names. Declare any that is a lane.'
        when form = 'object'
            then place || ' is no JSON object. Mend the writer, or map it to null.'
        when is_garbled
            then
                'A line is torn, or ' || place || ' holds bytes that are no UTF-8 text.'
                || ' In CSV, a value with a comma or a line break needs quotes.'
        when form = 'meaning'
            then place || ' holds a word that is not mapped. List it under values.'
        when shape is null
            then place || ' is empty. Mend the writer, or map another column.'
        when form = 'number' and shape in ('#.###', '##.###', '###.###')
            then
                place || ' holds a number such as 48.000, whose point may be a decimal point or'
                || ' separate thousands. Map it to sql that gives a whole number.'
        else
            place || ' holds a value of the shape "' || shape || '" (# for a digit, a for letters).'
            || case form
                {% if lanewatch.is_standalone() %}
                    when 'time' then ' Set lanewatch_time_format, or map another column.'
                {% else %}
                    when 'time' then ' Map it to sql that gives a time.'
                {% endif %}
                when 'number' then ' Map it to sql that gives a whole number.'
                else ' Map it to sql that gives true or false.'
            end
    end as cause
from causes
where frequency_rank = 1
