-- One row per call whose result was looked for in the later prompts: what became of its items?
-- The loader only counts words. The thresholds that class an item by them are here.

{{ config(enabled=lanewatch.has_input('traces'), materialized=lanewatch.view_or_ephemeral()) }}

{# A shorter text can stand in a prompt by chance, unless it is under the call's id. #}
{% set distinctive_bytes = 12 %}
{# A quotation has half of a text or this many words. Fewer can be a stock phrase... #}
{% set quotation_words, phrase_words = 10, 4 %}
{# ...except under the call's id, where two words of a result are no coincidence. #}
{% set field_words = 2 %}
{# A sentence is like a text if they share more than a third of the key words of the shorter. #}
{% set like_share = 0.34 %}
{# It is a likely summary if they share most, and the text is too short to do so by chance. #}
{% set summary_share, summary_words, short_text_words = 0.6, 3, 12 %}
{# A note in brackets, such as [cleared], is short. It says less than a result of a few words. #}
{% set note_words, small_result_words = 16, 3 %}
{# "Saved." can say all that a result of up to this many words has to say. #}
{% set acknowledged_words = 20 %}

with calls as (
    select * from {{ ref('stg_lanewatch__trace_calls') }}
    where called_at <= {{ lanewatch.as_of() }}
),

items as (
    select
        matches.*,
        calls.stack,
        calls.lane,
        calls.chars,
        calls.is_tool,
        calls.is_result_hidden,
        matches.stand_in_words = 0
        or (matches.is_stand_in_bracketed and matches.stand_in_words <= {{ note_words }})
            as is_note,
        least(matches.key_words, matches.sentence_words) as comparable_words,
        least(matches.key_words, matches.system_sentence_words) as system_comparable_words
    from {{ ref('stg_lanewatch__trace_matches') }} as matches
    inner join calls on matches.trace_id = calls.trace_id and matches.call_id = calls.call_id
),

-- A text that is the same beside results of many sizes holds none of them.
fixed_stand_ins as (
    select
        stack,
        lane,
        stand_in_checksum
    from items
    where stand_in_checksum is not null
    group by stack, lane, stand_in_checksum
    having {{ lanewatch.sizes_vary('chars') }}
),

classed_items as (
    select
        items.*,
        case
            when items.recorded_class is not null then items.recorded_class
            -- Where only the call's id is known, whatever stands under it has to be trusted.
            when items.is_result_hidden and not items.is_note then 'whole'
            when
                items.words_missing = 0
                and (items.is_under_id or items.bytes >= {{ distinctive_bytes }}) then 'whole'
            when not items.is_tool and (items.words < 2 or items.key_words = 0) then 'no_text'
            when items.is_under_id and items.words_quoted >= {{ field_words }} then 'part'
            when
                items.words_quoted >= {{ phrase_words }}
                and items.words_quoted >= least(items.words / 2.0, {{ quotation_words }})
                then 'part'
            when coalesce(items.words_missing, 0) = 0 then 'unclear'
            when items.new_words > 0 or items.copy_bytes >= {{ distinctive_bytes }} then 'unclear'
            when items.shared_words > {{ like_share }} * items.comparable_words then 'unclear'
            when items.stand_in_words = 0 then 'blanked'
            when items.is_under_id and items.words_quoted > 0 then 'unclear'
            when
                items.is_note and items.stand_in_shared_words = 0
                and items.words > {{ small_result_words }} then 'blanked'
            when
                fixed_stand_ins.lane is not null and items.stand_in_shared_words < {{ field_words }}
                and items.words > {{ acknowledged_words }} then 'blanked'
            when items.stand_in_words > 0 then 'unclear'
            when
                items.system_shared_words >= {{ summary_words }}
                and items.system_shared_words >= {{ summary_share }} * items.system_comparable_words
                and items.key_words <= {{ short_text_words }} then 'unclear'
            when items.system_shared_words > {{ like_share }} * items.system_comparable_words
                then 'faint'
            else 'none'
        end as item_class
    from items
    left join fixed_stand_ins
        on
            items.stack = fixed_stand_ins.stack and items.lane = fixed_stand_ins.lane
            and items.stand_in_checksum = fixed_stand_ins.stand_in_checksum
)

select
    trace_id,
    call_id,
    count(*) as items_measured,
    {% for name in ['whole', 'part', 'no_text', 'unclear', 'faint', 'blanked'] %}
        {{ lanewatch.total("item_class = '" ~ name ~ "'") }} as items_{{ name }},
    {% endfor %}
    {{ lanewatch.total("item_class = 'part' and has_main_field and chars_cut = 0") }}
        as items_unwrapped,
    {{ lanewatch.total('2 * words_refused >= words') }} as items_refused,
    {{ lanewatch.total("item_class <> 'whole' and objects_added > 0") }} as items_garbled,
    {{ lanewatch.total("item_class = 'part'", 'chars_cut') }} as chars_cut,
    cast(sum(bytes) as bigint) as bytes,
    cast(sum(case item_class
        when 'whole' then 0
        when 'part' then greatest(floor(bytes * words_missing / nullif(words, 0)), chars_cut)
        else bytes
    end) as bigint) as bytes_missing
from classed_items
group by trace_id, call_id
