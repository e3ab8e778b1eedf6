{#- The words for a save's source. A plain name stands for itself; a raw scope is never shown. -#}
{% macro source_label(source) -%}
    {%- set labels = {
        'ChatGPT': ['capture:web:chatgpt*', 'capture:web:chat.openai*'],
        'Claude': ['capture:web:claude*'],
        'Character.AI': ['capture:web:character*'],
        'Gemini': ['capture:web:gemini*'],
        'Perplexity': ['capture:web:perplexity*'],
        'Grok': ['capture:web:grok*'],
        'Copilot': ['capture:web:copilot*'],
        'DeepSeek': ['capture:web:deepseek*'],
        'Claude Code': ['capture:ide:claude*'],
        'Cursor': ['capture:ide:cursor*'],
        'Codex': ['capture:ide:codex*'],
        'Browser capture': ['capture:web:*'],
        'Editor capture': ['capture:ide:*'],
        'Saved by you': ['capture:manual:*'],
        'Your own API key': ['capture:byok:*', 'openai-compat'],
        'Imported': ['import:*'],
        'Unknown source': ['unknown'],
    } -%}
    case
        {%- for label, patterns in labels.items() %}
        when {{ lanewatch.is_one_of(source, patterns) }} then '{{ label }}'
        {%- endfor %}
        when {{ source }} like '%:%' then 'Another source'
        else {{ source }}
    end
{%- endmacro %}
