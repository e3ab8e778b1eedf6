-- One row per conversation with messages. A reply that directly follows a prompt is one exchange.

{{ config(enabled=lanewatch.has_input('memory')) }}

with messages as (
    select * from {{ ref('stg_lanewatch__messages') }}
),

ordered as (
    select
        *,
        -- What is no part of an exchange is sorted out of the way.
        lag(part = 'prompt') over (
            partition by install_id, save_id
            order by is_placeholder or part not in ('prompt', 'reply'), message_number
        ) as follows_a_prompt
    from messages
)

select
    install_id,
    save_id,
    count(*) as row_count,
    {{ lanewatch.total('is_unreadable') }} as unreadable_rows,
    {{ lanewatch.total('not is_placeholder') }} as message_count,
    {{ lanewatch.total('is_readable and not is_placeholder') }} as readable_count,
    case
        when count(message_number) = count(*) and bool_or(part <> 'other')
            then {{ lanewatch.total(
                "not is_placeholder and part = 'reply' and follows_a_prompt"
            ) }}
    end as exchange_count,
    min(message_number) as first_number,
    min(case when is_readable and not is_placeholder then message_number end)
        as first_readable_number,
    max(case when is_readable and not is_placeholder then message_number end)
        as last_readable_number
from ordered
group by install_id, save_id
