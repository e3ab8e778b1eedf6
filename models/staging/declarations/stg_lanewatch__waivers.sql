-- One row per waiver. It holds through the day on which it expires.

with declared as (
    {{ lanewatch.seed_rows('waivers') }}
),

parsed as (
    select distinct
        lower(rule) as rule,
        subject,
        reason,
        expires_on as expiry_text,
        {{ lanewatch.parse_day('expires_on') }} as expires_on,
        case when {{ lanewatch.parse_flag('is_exact') }} then '*' else '%' end as star
    from declared
)

select
    rule,
    subject,
    reason,
    expires_on,
    coalesce(rule, '') || '/' || coalesce(subject, '') as waiver,
    -- Only * is a wildcard, and in an exact subject not even that.
    replace(replace(replace(replace(subject, '!', '!!'), '%', '!%'), '_', '!_'), '*', star)
        as subject_pattern,
    case
        when rule is null or subject is null then 'unreadable'
        when expiry_text is not null and expires_on is null then 'unreadable'
        when expires_on < cast({{ lanewatch.as_of() }} as date) then 'expired'
        else 'active'
    end as standing
from parsed
