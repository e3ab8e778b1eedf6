-- One row per lane in the seed. The inputs are read with these names in mind, so unlike
-- stg_lanewatch__lanes this knows nothing of the inputs.

select distinct lane from ({{ lanewatch.seed_rows('lanes') }}) as seeded
where lane is not null
