-- One row per format that the kept state has had. An older release refuses a newer one.

select {{ lanewatch.state_format() }} as format_version
{% if is_incremental() %}
    where not exists (
        select 1 from {{ this }}
        where format_version >= {{ lanewatch.state_format() }}
    )
{% endif %}
