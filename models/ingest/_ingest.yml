models:
  - name: lanewatch_load_settings
    description: The checked settings and declared names that the loader needs.
  - name: lanewatch_load
    description: Runs the loader and the scanner. If they meet bad input, it fails with their message.
    config:
      enabled: "{{ project_name == 'lanewatch' or var('lanewatch_mode', '') == 'standalone' }}"
      # Raised in Python, the message would come with a traceback. Raised by a later model, it would
      # leave this one a success, which `dbt retry` does not run again.
      post_hook: select max(cast(error(problem) as text)) from {{ this }}

sources:
  - name: lanewatch_raw
    description: What the loader copied, as text. It never holds message or memory text.
    schema: "{{ target.schema }}_lanewatch_raw"
    loader: lanewatch_load
    config:
      enabled: "{{ project_name == 'lanewatch' or var('lanewatch_mode', '') == 'standalone' }}"
    tables:
      - name: events
        description: The mirror of the log. It follows the store's edits, and outlives its pruning.
        config:
          freshness:
            warn_after: {count: 2, period: day}
          loaded_at_query: "{{ lanewatch.newest_row_query('events') }}"
      - name: event_changes
        description: The days of the mirror that each load changed. A row with no day stands for all of them.
      - name: receipts
        description: Receipts, with their lanes reduced to names.
        config:
          freshness:
            warn_after: {count: 2, period: day}
          loaded_at_query: "{{ lanewatch.newest_row_query('receipts') }}"
      - name: saves
        description: Saved conversations.
        config:
          freshness:
            warn_after: {count: 7, period: day}
          loaded_at_query: "{{ lanewatch.newest_row_query('saves') }}"
      - name: watermark
        description: The highest message id that was scanned.
      - name: messages
        description: Ids and roles of messages, without their text.
      - name: extractions
        description: The work queue of the extractor.
      - name: memories
        description: Times, scopes and keys of memories, without their text.
        config:
          freshness:
            warn_after: {count: 7, period: day}
          loaded_at_query: "{{ lanewatch.newest_row_query('memories') }}"
      - name: memory_writes
        description: When each memory was written, where the memories come from an export.
      - {name: trace_turns, description: The turns of a mapped table of traces.}
      - {name: trace_model_calls, description: Its calls of models.}
      - {name: trace_calls, description: "Its calls of tools, retrievers and memories."}
      - {name: trace_offers, description: The tools that each of its turns offered.}
      - {name: trace_aspects, description: What each of its turns shows and does not show.}
      - {name: trace_matches, description: How much of each result its later prompts hold.}
      - {name: measured_trace_turns, description: "The same role, measured from spans. It outlives them."}
      - {name: measured_trace_model_calls, description: "The same role, measured from spans."}
      - {name: measured_trace_calls, description: "The same role, measured from spans."}
      - {name: measured_trace_offers, description: "The same role, measured from spans."}
      - {name: measured_trace_aspects, description: "The same role, measured from spans."}
      - {name: measured_trace_matches, description: "The same role, measured from spans."}
      - name: trace_bookmarks
        description: Each file or database of spans, how far it was read, and what could not be.
      - name: inputs
        description: What was found for each role.
      - name: registry_rows
        description: The rows that `lanewatch sync` would write now.
      - name: scan_sites
        description: Lane literals in the source.
      - name: scan_launchers
        description: Files that start something, or that a stack lists.
      - name: scan_files
        description: What the scan covered.
