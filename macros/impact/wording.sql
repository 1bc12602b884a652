{# Users' text on one line, with nothing that a terminal would obey. #}
{% macro plain(text) %}
    {{ return(modules.re.sub('[\\x00-\\x1f\\x7f-\\x9f]', ' ', text)) }}
{% endmacro %}


{% macro counted(count, noun) %}
    {{ return(count ~ ' ' ~ noun ~ ('' if count == 1 else 's')) }}
{% endmacro %}


{% macro first_few(names) %}
    {{ return(names[:5] | join(', ') ~ (' and ' ~ (names | length - 5) ~ ' more' if names | length > 5 else '')) }}
{% endmacro %}
