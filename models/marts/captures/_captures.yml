models:
  - name: capture_outcomes
    description: >
      One row per save: what came of it? It is `nothing` only where the save is known to be read.
    columns:
      - name: save_id
        data_type: string
        description: The id of the save, as text.
      - name: saved_at
        data_type: timestamp
        description: When it first arrived, in UTC.
      - name: outcome
        data_type: string
        description: kept, nothing, not_read_yet or cant_tell.
      - name: reason
        data_type: string
        description: The evidence for the outcome, or what is lacking.
      - name: memory_count
        data_type: bigint
        description: The live memories that point to it. NULL unless the outcome is kept or nothing.
      - name: message_count
        data_type: bigint
        description: Its messages, without placeholders. NULL if messages are not an input.
      - name: exchange_count
        data_type: bigint
        description: Its prompts that were directly followed by a reply.
      - name: has_unread
        data_type: boolean
        description: Whether a part of it is still to be read. NULL if the store cannot say.
      - name: label
        data_type: string
        description: The verdict in plain words, from the vocabulary.
      - name: source_label
        data_type: string
        description: Where it came from, in plain words.
      - name: source
        data_type: string
        description: The source as the store has it. It is the subject of the extraction rules.
      - name: facts_written
        data_type: bigint
        description: The facts that the extractor says it wrote.
      - name: waiting_since
        data_type: timestamp
        description: Since when it has waited for the extractor, where that is known.
      - name: install_id
        data_type: string
        description: The install, or NULL where installs are not told apart.

  - name: provenance_keys
    description: >
      One row per nullable pointer that a verdict joins on, and per install: since when can its
      absence be trusted?
    columns:
      - name: key
        data_type: string
        description: memory_source, receipt_lanes or receipt_turn.
      - name: declared_cut_at
        data_type: timestamp
        description: The cut in the provenance_cuts seed.
      - name: detected_cut_at
        data_type: timestamp
        description: The time from which rows have the key, if an earlier row lacks it.
      - name: cut_at
        data_type: timestamp
        description: The declared cut, or else the detected one.
      - name: shape
        data_type: string
        description: always_present, clean_cut, leaky or never_written.
      - name: rows_with_key
        data_type: bigint
        description: Dated rows that should carry the key and do. NULL without the input.
      - name: rows_without_key
        data_type: bigint
        description: Dated rows that should carry the key and do not. NULL without the input.
      - name: false_zeros_avoided
        data_type: bigint
        description: The rows whose answer is not known, and that a plain join would show as 0. Some may truly be 0.
      - name: label
        data_type: string
        description: The verdict in plain words, from the vocabulary.
      - name: install_id
        data_type: string
        description: The install, or NULL where installs are not told apart.

  - name: provenance_daily
    description: >
      One row per key, install and day: how many of the rows that should carry the key do.
    columns:
      - name: key
        data_type: string
        description: memory_source, receipt_lanes or receipt_turn.
      - name: day
        data_type: date
        description: The day, in UTC.
      - name: with_key
        data_type: bigint
        description: Rows that have the key.
      - name: without_key
        data_type: bigint
        description: Rows that lack it.
      - name: install_id
        data_type: string
        description: The install, or NULL where installs are not told apart.
