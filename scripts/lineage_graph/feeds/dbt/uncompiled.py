"""Why a manifest lacks compiled SQL, from the results of the command that wrote it."""

from lineage_graph.feeds.dbt.artifacts import Artifacts, own_results
from lineage_graph.progress import counted

_COMPILE_MODELS = ("build", "run", "compile", "generate", "retry")
_NARROWING = ("select", "exclude", "selector", "models", "resource_types", "exclude_resource_types")


def why_uncompiled(artifacts: Artifacts, is_partly_compiled: bool) -> str:
    run = own_results(artifacts)
    arguments = run.get("args") or {}
    which = arguments.get("which")
    if not which:
        if is_partly_compiled:
            return "The command that wrote it failed, or had `--select`."
        return (
            "`dbt parse`, `ls` and `run-operation` write such a manifest, and so does a command that fails to compile."
        )
    command = "`dbt docs generate`" if which == "generate" else f"`dbt {which}`"
    if which not in _COMPILE_MODELS:
        return f"It was written by {command}, which does not compile models."
    results = [each for each in run["results"] if isinstance(each, dict)]
    failed = [_name(each.get("unique_id"), artifacts) for each in results if each.get("status") in ("error", "fail")]
    skipped = sum(each.get("status") == "skipped" for each in results)
    causes = []
    if failed:
        others = f" and {len(failed) - 3} more" if len(failed) > 3 else ""
        causes.append(f"failed at {', '.join(failed[:3])}{others}")
    if skipped:
        causes.append(f"skipped {counted(skipped, 'resource')}")
    if which == "retry" or any(arguments.get(name) for name in _NARROWING):
        causes.append("selected only part of the project")
    return f"It was written by {command}, which {' and '.join(causes) or 'left them out'}."


def _name(unique_id: object, artifacts: Artifacts) -> str:
    return str(artifacts.manifest["nodes"].get(str(unique_id), {}).get("name") or unique_id)
