# The working database holds the mirror of the log and the history: keep it, and back it up.
# Query output/lanewatch.duckdb instead, which never blocks a build.
lanewatch_demo:
  target: local
  outputs:
    local:
      type: duckdb
      path: state/working.duckdb
      threads: 4  # dbt compiles in Python while DuckDB works, so this pays on two cores too
      config_options:
        autoinstall_known_extensions: false
        preserve_insertion_order: false
      plugins:
        # Finds the path from the project's folder, queues concurrent builds, and publishes.
        - module: lanewatch.build.duckdb_plugin
          alias: lanewatch
