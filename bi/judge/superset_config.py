"""The demo's settings, with Jinja. Superset caches no result unless it is told to."""

import runpy
from pathlib import Path

globals().update(runpy.run_path(str(Path(__file__).parents[1] / "superset_config.py")))

FEATURE_FLAGS = dict.fromkeys(
    ["ENABLE_TEMPLATE_PROCESSING", "ALLOW_ADHOC_SUBQUERY", "AG_GRID_TABLE_ENABLED", "CHART_PLUGINS_EXPERIMENTAL"], True
)
WTF_CSRF_ENABLED = False  # the test sends the browser's requests again, from another session
