{# A gate's rules on tags. Only `lineage diff` finds where a branch takes one: see scripts/lineage_graph/diff/tags/. #}

{# `tag` means every tag, and tag:classification means classification:secret too. A rule has lost its spaces. #}
{% macro tags_of_rule(rule, tags) %}
    {% set meant = [] %}
    {% for tag in tags if rule.tag == '' or (tag.replace(' ', '') ~ ':').startswith(rule.tag ~ ':') %}
        {% do meant.append(tag) %}
    {% endfor %}
    {{ return(meant) }}
{% endmacro %}


{% macro tag_hits(request, proposal) %}
    {% set tags = [] %}
    {% for rule in request.fail_on if 'tag' in rule %}
        {% do tags.extend(lineage_graph.tags_of_rule(rule, proposal.get('known_tags', []))) %}
    {% endfor %}
    {{ return(proposal.get('new_tags', []) | selectattr('tag', 'in', tags) | list) }}
{% endmacro %}


{# A rule that nothing could meet may be a typo, and must not pass in silence. #}
{% macro require_known_tags(request, proposal) %}
    {% for rule in request.fail_on if 'tag' in rule %}
        {% if 'known_tags' not in proposal %}
            {% do lineage_graph.fail('The rule ' ~ lineage_graph.plain(rule.text) ~ ' judges where a branch takes a tag, which only `lineage diff` sees.', 'bad_request') %}
        {% elif rule.tag and not lineage_graph.tags_of_rule(rule, proposal.known_tags) %}
            {% do lineage_graph.fail(lineage_graph.argument('fail_on') ~ ' names the tag ' ~ lineage_graph.plain(rule.tag) ~ ', but no column has it.'
                ~ lineage_graph.nearest(rule.tag, proposal.known_tags), 'unknown_name') %}
        {% endif %}
    {% endfor %}
{% endmacro %}
