{#
    The fields and configs of a dbt resource whose difference is no change. Every other one is. docs/gate-reference.md lists them.
    describes: it is for people, or for a tool that builds nothing.
    derived: dbt works it out from what is compared already, or it differs in every run.
#}
{% macro harmless_fields() %}
    {{ return({
        'describes': 'description source_description doc_blocks docs persist_docs label meta source_meta tags group owner
            maturity url loader deprecation_date freshness loaded_at_field loaded_at_query'.split(),
        'derived': 'unique_id resource_type package_name fqn path original_file_path patch_path root_path build_path
            compiled_path created_at metadata checksum compiled extra_ctes extra_ctes_injected depends_on refs sources
            metrics functions unrendered_config config_call_dict unrendered_config_call_dict defer_relation
            defer_function primary_key file_key_name attached_node node_relation'.split(),
    }) }}
{% endmacro %}
