{#-
    What a name is, for the SQL and for the loader.

    as_space, dropped: characters that come along when a name is pasted or exported.
    not_a_name: patterns, in the syntax that all engines share, for the name in lower case.
    seed_columns: the columns of seeds and of the scan that hold names.
-#}
{% macro name_form() %}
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
        'recognised': ['source', 'stack', 'meta_stack', 'kind', 'version', 'model'],
        'seed_columns': ['lane', 'stack', 'source', 'process', 'subject', 'exported_stack'],
    }) }}
{% endmacro %}
