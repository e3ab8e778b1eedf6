{#-
    What a name is, for the SQL and for the loader. Patterns are in the syntax that all of them share.

    as_space, dropped: characters that come along when a name is pasted or exported.
    not_a_name: patterns for the name in lower case.
    seed_columns: the columns of seeds and of the scan that hold names.
    recognised: the columns that a store may fill with anything, so that a value needs evidence.
    word: the spelling that needs none, as `slack`, `capture:web` or `2.4`.
    word_in: where it differs. An event's kind may be `turn/end`. Where titles end up, one word may be one.
    evidence: any one row is enough: a spelling, seen on so many occasions and so many days.
        A title or a query belongs to one occasion, and three is more than a retry gives.
    occasions: for each role, the time of a row, and the ids that tell its occasion, the widest first.
    secret: patterns for a credential in any id, slice or name, in lower case.
    opaque: a key of no known maker. In a version or an id, that may as well be a hash.
    own_subjects: the rules whose subject is a file or a declaration, and never came from a store.
    digits: how much of a value's MD5 stands in for it.
-#}
{% macro name_form() %}
    {% set word = '^(v?[0-9]{1,4}([.][0-9]{1,4})*|[a-z]{1,16}([:][a-z]{1,16})*)$' %}
    {% set scoped = '^[a-z]{1,16}(:[a-z]{1,16})+$' %}
    {% set identifier = '^[A-Za-z0-9]([A-Za-z0-9_:/@+-]|[.][0-9])*$' %}
    {{ return({
        'as_space': '\t\u00a0\u2007\u202f',
        'dropped': '\r\u200b\ufeff',
        'max_length': 128,
        'not_a_name': [
            '\n',
            '( +[^ ]+){8}',
            '[\u3002\uff01\uff0c\uff1f]',
            '(error|exception|panic): |^traceback ',
            '(https?|ftp|file)://|^www[.]',
            '@[a-z][a-z0-9.-]*[.][a-z][a-z]',
            '^(/home/|/users/|~/|[a-z]:[^ ]users[^ ])',
            '[.](pdf|docx?|xlsx?|pptx?|odt|rtf|eml|png|jpe?g|gif|heic|webp|mp[34]|m4a|wav|zip)$',
        ],
        'seed_columns': ['lane', 'stack', 'source', 'process', 'subject', 'exported_stack'],
        'recognised': ['source', 'stack', 'meta_stack', 'kind', 'version', 'model'],
        'word': word,
        'word_in': {'events.kind': word | replace('[:]', '[:/]'), 'saves.source': scoped, 'memories.kind': scoped},
        'evidence': [
            {'spelling': identifier, 'occasions': 3, 'days': 0},
            {'spelling': identifier, 'occasions': 1, 'days': 3},
            {'spelling': '.', 'occasions': 3, 'days': 3},
        ],
        'occasions': {
            'events': {'time': 'at', 'ids': ['conversation_id', 'turn_id']},
            'saves': {'time': 'saved_at', 'ids': ['id']},
            'extractions': {'time': 'created_at', 'ids': ['save_id']},
            'memories': {'time': 'created_at', 'ids': ['save_id']},
        },
        'secret': [
            '(^|[^a-z0-9])(' ~ [
                '[sr]k[-_](ant|proj|live|test)[-_][a-z0-9_-]{8}',
                '(sk-[a-z0-9_-]{0,40}|gh[pousr]_|github_pat_|glpat-|hf_|gsk_|xai-|m0-|npm_)[a-z0-9]{16}',
                'xox[a-z]-[0-9]|akia[a-z0-9]{16}|aiza[a-z0-9_-]{30}|eyj[a-z0-9_-]{8,}[.]eyj',
                'bearer [a-z0-9._-]{16}',
            ] | join('|') ~ ')',
            '(password|passwd|secret|token|api[_-]?key)=[^ &]',
            '://[^/ :]*:[^/ ]+@',
        ],
        'opaque': '[a-z][0-9][a-z0-9]{22}|[a-z0-9]{22}[0-9][a-z]|[a-z0-9]{11}[0-9][a-z][a-z0-9]{11}',
        'own_subjects': '^(registry|launcher|entrypoint|waiver|invalid|scan|stack|process)_|^no_evidence$',
        'digits': 12,
    }) }}
{% endmacro %}
