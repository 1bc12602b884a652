{# A seed's rows, in an order of their own. `rows` are pairs of a row number and its cells. #}
{% macro read_seed(seed, file, headers, rows) %}
    {% set columns = lineage_graph.seed_columns(seed, file, headers) %}
    {% set placeholders = ['-', '?', '??', '???', 'n/a', 'tbd', 'tbc', 'todo', 'none', 'null', 'nobody', 'unknown', '#n/a'] %}
    {% set tidy_rows, orders, repeats, fences, blanks, cut = [], [], [], [], [], [] %}
    {% set names = lineage_graph.header_names(seed) %}
    {% set layout = lineage_graph.header_layout(names, headers) %}
    {% for number, cells in rows %}
        {% set texts, own_layout = {}, lineage_graph.header_layout(names, cells) %}
        {% if own_layout and own_layout != layout %}
            {% do lineage_graph.fail(file ~ ', row ' ~ number ~ ': a second table starts here, with other columns. Put all rows under one header.') %}
        {% endif %}
        {% for header, column in columns.items() if column.position < cells | length and cells[column.position] is not none %}
            {% set text = lineage_graph.tidy_cell(cells[column.position] | string, column.is_list) %}
            {% if modules.re.fullmatch('#(REF!|VALUE!|NAME[?]|DIV/0!|NUM!|NULL!|SPILL!)', text) %}
                {% do lineage_graph.refuse_cell(file ~ ', row ' ~ number ~ ': ' ~ header, text, "a formula's error") %}
            {% endif %}
            {% do cut.append(number) if text | length > 4000 %}
            {% set is_blank = not text or (not column.is_needed and not column.choices and text | lower in placeholders) %}
            {% do texts.update({} if is_blank else {header: text[:4000]}) %}
            {% set readings = lineage_graph.date_readings(text) if text and column.field == 'dated_on' else {} %}
            {% do orders.extend(readings.keys() if readings | length == 1 and 'ymd' not in readings else []) %}
        {% endfor %}
        {% if own_layout or cells | list == headers | list %}
            {% do repeats.append(number) %}
        {% elif lineage_graph.whole_match('```[a-z]*', cells | select | join | trim) %}
            {% do fences.append(number) %}
        {% elif texts and (seed != 'owners' or texts.keys() | reject('in', ['asset', 'notice_days']) | list) %}
            {% do tidy_rows.append((number, texts)) %}
        {% elif cells | select | join | trim %}
            {% do blanks.append(number) %}
        {% endif %}
    {% endfor %}
    {% do lineage_graph.name_passed_columns(seed, file, headers, rows, columns) %}
    {% do lineage_graph.name_passed_rows(file, repeats, 'the header again') %}
    {% do lineage_graph.name_passed_rows(file, fences, 'a Markdown fence') %}
    {% do lineage_graph.name_passed_rows(file, blanks, 'nobody is named' if seed == 'owners' else 'no known column is filled in') %}
    {% do lineage_graph.name_passed_rows(file, cut | unique | list, 'only what a cell holds beyond 4,000 characters') %}

    {% set seed_rows, date_orders = {}, orders | unique | list %}
    {% for number, texts in tidy_rows %}
        {% set fields = lineage_graph.read_row(texts, columns, date_orders, file ~ ', row ' ~ number ~ ': ') %}
        {% for each in (lineage_graph.tag_rows(fields, file ~ ', row ' ~ number) if seed == 'tags' else lineage_graph.split_row(seed, fields)) %}
            {% set row = lineage_graph.seed_row(seed, each) %}
            {% do seed_rows.update({row.entry_hash: row}) %}
        {% endfor %}
    {% endfor %}
    {{ return(seed_rows.values() | sort(attribute='entry_hash')) }}
{% endmacro %}


{# Each spelling of a header, with the header that it means; and the headers that are needed. #}
{% macro header_names(seed) %}
    {% set meanings, needed = {}, [] %}
    {% for header, column in lineage_graph.seed_definitions()[seed].items() %}
        {% do meanings.update(dict.fromkeys([header] + column.get('also', []), header)) %}
        {% do needed.append(header) if column.is_needed %}
    {% endfor %}
    {{ return((meanings, needed)) }}
{% endmacro %}


{# Each known header's position, if the row reads as a header: it has all that are needed, and at least two. #}
{% macro header_layout(names, cells) %}
    {% set meanings, needed = names %}
    {% set layout = {} %}
    {% for word in modules.re.sub('(?:[^\\w\t]|_)+', '_', cells | map('string') | map('trim') | join('\t') | lower).split('\t') %}
        {% do layout.update({meanings[word.strip('_')]: loop.index0}) if word.strip('_') in meanings %}
    {% endfor %}
    {{ return(layout if layout | length > 1 and not needed | reject('in', layout) | list else {}) }}
{% endmacro %}


{# The definitions of the headers that are there, each with its position. #}
{% macro seed_columns(seed, file, headers) %}
    {% set words, columns = [], {} %}
    {% for header in headers %}
        {% do words.append(lineage_graph.as_word(header)) %}
    {% endfor %}
    {% for header, column in lineage_graph.seed_definitions()[seed].items() %}
        {% set found = ([header] + column.get('also', [])) | select('in', words) | list %}
        {% if found and words.count(found[0]) > 1 %}
            {% do lineage_graph.fail(file ~ ' has two columns named ' ~ found[0] ~ '.') %}
        {% elif found %}
            {% do columns.update({header: dict(column, position=words.index(found[0]))}) %}
        {% elif column.is_needed %}
            {% set is_unsplit = headers | length == 1 and modules.re.search('[;\t|]', headers[0]) %}
            {% do lineage_graph.fail(lineage_graph.plain(file ~ ' has no column ' ~ header ~ '. ' ~ (
                'Its columns are not separated by commas: save it so, or load it with `lineage refresh --seeds`.' if is_unsplit
                else 'Its first row should name the columns, but reads: ' ~ (headers | join(', '))[:200] ~ '.'))) %}
        {% endif %}
    {% endfor %}
    {% if seed == 'owners' and not ['person', 'email', 'team'] | select('in', columns) | list %}
        {% do lineage_graph.fail(lineage_graph.plain(file ~ ' has none of the columns person, email and team. Its header reads: ' ~ (headers | join(', '))[:200] ~ '.')) %}
    {% endif %}
    {{ return(columns) }}
{% endmacro %}


{% macro read_row(texts, columns, date_orders, row) %}
    {% set fields = {} %}
    {% for header, column in columns.items() %}
        {% set text, where = texts.get(header), row ~ header %}
        {% if text %}
            {% do fields.update({column.field:
                lineage_graph.read_choice(text, column.choices, where) if column.choices
                else lineage_graph.read_date(text, date_orders, where) if column.field == 'dated_on'
                else lineage_graph.read_days(text, where) if column.field == 'notice_days'
                else lineage_graph.read_clock(text, where) if column.field == 'ready_by'
                else lineage_graph.bare_link(text) if column.field == 'url'
                else text | lower if column.field == 'email' else text}) %}
        {% elif column.is_needed and not column.may_be_blank %}
            {% do lineage_graph.fail(where ~ ' is empty.') %}
        {% endif %}
    {% endfor %}
    {{ return(fields) }}
{% endmacro %}


{# A cell that lists columns or globs gives a row for each. #}
{% macro split_row(seed, fields) %}
    {% set seed_rows = [] %}
    {% if seed == 'links' and fields.get('column_name', '*') != '*' %}
        {% for name in lineage_graph.split_list(fields.column_name) %}
            {% do seed_rows.append(dict(fields, column_name=name, description=fields.asset ~ '.' ~ name)) %}
        {% endfor %}
    {% elif seed == 'links' %}
        {% do seed_rows.append(dict(fields, column_name=none)) %}
    {% elif seed == 'systems' %}
        {% for glob in lineage_graph.split_list(fields.get('asset', '*')) %}
            {% do seed_rows.append(dict(fields, asset=glob, status=fields.get('status', 'no'))) %}
        {% endfor %}
    {% elif seed == 'planned_changes' and 'column_name' not in fields and '.' in fields.asset %}
        {# The name may be a table's, or a column's. #}
        {% set table, _, column = fields.asset.rpartition('.') %}
        {% do seed_rows.append(dict(fields, target=table, column_name=column.strip('"'))) %}
    {% else %}
        {% do seed_rows.append(fields) %}
    {% endif %}
    {{ return(seed_rows) }}
{% endmacro %}


{% macro split_list(text) %}
    {{ return(modules.re.split('[,;|]', text) | map('trim', ' "') | select | list or [text]) }}
{% endmacro %}


{# What to append for a seed: rows by raw table, and the load's own row. An asset with a type is a node. #}
{% macro seed_load(seed, seed_rows) %}
    {% set entries_hash = lineage_graph.content_hash([seed] + seed_rows | map(attribute='entry_hash') | list) %}
    {% set rows, resources = {'entries': [], 'sets': []}, {} %}
    {% for each in seed_rows %}
        {% do rows.entries.append(dict(each, content_hash=entries_hash)) %}
        {% if seed == 'assets' and each.kind %}
            {% set node_id = 'manual.' ~ each.asset | lower %}
            {% set row = {
                'unique_id': node_id, 'node_id': node_id, 'node_type': each.kind, 'name': each.asset, 'full_name': each.asset,
                'is_latest_version': true, 'description': each.description, 'exposure_type': each.kind, 'url': each.url,
            } %}
            {% do resources.update({node_id: dict(row, resource_hash=lineage_graph.content_hash(row.values()))}) %}
        {% endif %}
    {% endfor %}
    {% set load = {'feed': 'seeds', 'scope': seed, 'entries_hash': entries_hash} %}
    {% if seed == 'assets' %}
        {% set members = dict(zip(resources.keys(), resources.values() | map(attribute='resource_hash'))) %}
        {% set root_hash, sets = lineage_graph.hashed_set(members) %}
        {% do rows.update(sets=lineage_graph.set_rows(sets), resources=resources.values() | list) %}
        {% do load.update(resources_set=root_hash) %}
    {% endif %}
    {{ return((rows, load)) }}
{% endmacro %}
