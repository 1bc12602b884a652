"""Hundreds of dbt invocations share this process, and each would read the same Jinja again."""

from functools import cache

from dbt_common.clients.jinja import MacroFuzzEnvironment
from dbt_common.dataclass_schema import dbtClassMixin
from dbt_common.tests import enable_test_caching


def share_work_between_invocations():
    enable_test_caching()
    compile_template, compiled = MacroFuzzEnvironment.compile, {}

    def compile_once(environment, source, *args, **kwargs):
        key = type(environment), source
        if key not in compiled:
            compiled[key] = compile_template(environment, source, *args, **kwargs)
        return compiled[key]

    MacroFuzzEnvironment.compile = compile_once
    dbtClassMixin.json_schema = classmethod(cache(dbtClassMixin.json_schema.__func__))
    validate, valid = dbtClassMixin.validate.__func__, set()

    def validate_once(kind, data):
        if (key := (kind, repr(data))) not in valid:
            validate(kind, data)
            valid.add(key)

    dbtClassMixin.validate = classmethod(validate_once)
