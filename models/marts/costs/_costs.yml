models:
  - name: lane_costs
    description: >
      One row per stack and lane in the liveness window: what fills the prompts? Text counts each time
      that a model reads it.
    columns:
      - &stack {name: stack, data_type: string, description: "The stack, or NULL for events that have none."}
      - &lane {name: lane, data_type: string, description: "The lane, or NULL for what belongs to no lane."}
      - name: prompt_share
        data_type: decimal(10,9)
        description: Its share of the characters. It adds up to 1 over a stack.
      - &prompts
        name: prompts
        data_type: bigint
        description: The stack's prompts that were counted. In a log, its turns.
      - &chars {name: chars, data_type: bigint, description: "The characters that the model read, with the definition."}
      - &definition_chars {name: definition_chars, data_type: bigint, description: The part of them that is its definition.}
      - &tokens {name: tokens, data_type: bigint, description: The tokens that the model read. NULL if none were recorded.}
      - &is_estimate {name: is_estimate, data_type: boolean, description: Whether tokens were shared out by characters.}
      - &is_size_estimate
        name: is_size_estimate
        data_type: boolean
        description: Whether characters were worked out from tokens, at four each.
      - &is_whole_prompt
        name: is_whole_prompt
        data_type: boolean
        description: Whether the stack's rows cover whole prompts, or only known parts.
      - &unsized_uses
        name: unsized_uses
        data_type: bigint
        description: Its rows, calls and offers of unknown size, which it leaves out.
      - {name: calls, data_type: bigint, description: "Its calls, as in lane_delivery. 0 is offered and never used."}
      - {name: unit, data_type: string, description: "The unit of its budget: chars or tokens."}
      - {name: budget, data_type: bigint, description: Its declared budget for one turn.}
      - {name: headroom, data_type: bigint, description: What its largest turn in lane_usage left of the budget.}

  - name: lane_costs_daily
    description: One row per stack, lane and UTC day of the liveness window. lane_costs is its sum.
    columns:
      - *stack
      - *lane
      - {name: day, data_type: date, description: "The day, in UTC. For traces, that of the turn's start."}
      - *prompts
      - *chars
      - *definition_chars
      - *tokens
      - *is_estimate
      - *is_size_estimate
      - *is_whole_prompt
      - *unsized_uses
