"""Which warehouse and schema hold the graph."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from lineage_graph.errors import BadRequestError, LineageError, ProfileError, argument
from lineage_graph.package import PACKAGE_NAME
from lineage_graph.store.dbt_settings import DbtSettings, Release, last_release, read_dotenv, read_yaml

CONNECTION_OPTIONS = ("duckdb", "profiles_dir", "profile", "target", "schema", "project_dir")
_SCHEMA = re.compile(r"([\w$-]+\.)?[\w$-]+")
_FIRST_READ_BY = {Release.V1_11: "DBT_ENGINE_* variables", Release.V1_12: ".env and vars.yml"}


@dataclass(frozen=True)
class Destination:
    duckdb: Path | None
    profiles_dir: Path | None
    profile: str
    target: str | None
    variables: dict[str, Any]  # the package's vars
    project: str | None = None  # the dbt project here, if there is one
    seed_folders: tuple[Path, ...] = ()  # that project's
    named_project_dir: Path | None = None  # where it was given, and not merely found
    read_only: bool = False  # lets others read a local file meanwhile
    target_folder: Path | None = field(default=None, compare=False)  # where dbt writes the project's artifacts
    environment: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)  # as dbt sees it
    notices: tuple[str, ...] = field(default=(), compare=False)  # where the user's dbt may look elsewhere

    @staticmethod
    def find(
        duckdb: Path | None = None,
        profiles_dir: Path | None = None,
        profile: str | None = None,
        target: str | None = None,
        schema: str | None = None,
        near: Sequence[Path] = (),
        project_dir: Path | None = None,
    ) -> "Destination":
        """What the flags leave open is found as dbt finds it, or else above the artifacts in `near`.

        Releases of dbt differ in that. This follows the one that wrote the newest manifest, or else the latest.
        """
        found: dict[Release, Destination | LineageError] = {}
        for release in Release:
            try:
                settings = DbtSettings(release, read_dotenv() if release >= Release.V1_12 else {})
                found[release] = _as_seen(settings, duckdb, profiles_dir, profile, target, schema, near, project_dir)
            except LineageError as error:
                found[release] = error
        own = [each.target_folder for each in found.values() if isinstance(each, Destination) and each.target_folder]
        last = last_release([*near, *own])
        chosen, notices = found[last[0] if last else max(Release)], _disagreements(found, last)
        if isinstance(chosen, LineageError):
            chosen.args = (" ".join([str(chosen), *notices]),)
            raise chosen
        return replace(chosen, notices=(*chosen.notices, *notices))


def throwaway_destination(
    folder: Path, project_dir: str | os.PathLike[str] | None, near: Path | None = None
) -> Destination:
    """With the project's settings, less those that need a warehouse, or an environment variable that is not set."""
    project, beside = Path(project_dir) if project_dir else None, [near] if near else []
    found = Destination.find(duckdb=folder / "base.duckdb", schema="lineage", project_dir=project, near=beside)
    variables = {name: value for name, value in found.variables.items() if "{{" not in str(value)}
    return replace(found, variables=variables | {"lineage_account_usage": False})


def seed_folders(project_dir: Path, project: dict[str, Any]) -> tuple[Path, ...]:
    return tuple(project_dir / name for name in project.get("seed-paths") or ["seeds"])


def _as_seen(
    settings: DbtSettings,
    duckdb: Path | None,
    profiles_dir: Path | None,
    profile: str | None,
    target: str | None,
    schema: str | None,
    near: Sequence[Path],
    project_dir: Path | None,
) -> Destination:
    named = project_dir or settings.folder("PROJECT_DIR")
    if named and not (named / "dbt_project.yml").is_file():
        raise BadRequestError(f"There is no dbt_project.yml in {named}.")
    above = [folder for each in near[:1] for folder in (each.resolve(), *each.resolve().parents[:2])]
    folders = [Path.cwd(), *above, *Path.cwd().parents]
    root = named or next((each for each in folders if (each / "dbt_project.yml").is_file()), None)
    project = read_yaml(root / "dbt_project.yml") if root else {}
    local = Destination(
        duckdb and duckdb.resolve(),
        None,
        PACKAGE_NAME,
        "local",
        _package_vars(settings, settings.declared_vars(root, project) if root else {}, schema),
        project.get("name"),
        seed_folders(root, project) if root else (),
        named and named.resolve(),
        target_folder=settings.target_folder(root, project) if root else None,
        environment=settings.environment,
    )
    if duckdb:
        return local
    given, home = profiles_dir or settings.folder("PROFILES_DIR"), Path.home() / ".dbt"
    found = _profiles_dir(given, root, home)
    profile = profile or settings.flag("PROFILE") or _default_profile(settings.rendered(project.get("profile")), found)
    notices: tuple[str, ...] = ()
    if not given and found not in (Path.cwd().resolve(), home.resolve()) and _profile_in(home, profile):
        elsewhere = f"dbt, run from this folder, would take it from {home}. Choose with {argument('profiles_dir')}."
        notices = (f"Profile {profile} is taken from {found}. {elsewhere}",)
    target = target or settings.flag("TARGET")
    return replace(local, profiles_dir=found, profile=profile, target=target, notices=notices)


def _profiles_dir(given: Path | None, project_dir: Path | None, home: Path) -> Path:
    """dbt looks in the project only when it is run there, which is likely unless this is run in one of its folders."""
    others = [home, project_dir] if project_dir in Path.cwd().parents else [project_dir, home]
    searched = [given] if given else [Path.cwd(), *filter(None, others)]
    found = next((folder for folder in searched if (folder / "profiles.yml").is_file()), None)
    if found is None:
        places = " or ".join(dict.fromkeys(map(str, searched)))
        remedy = "Give" if project_dir else "This folder is no dbt project either. Run this in one, or give"
        ways = f"{argument('profiles_dir')}, or {argument('duckdb', 'FILE')}"
        raise ProfileError(f"There is no profiles.yml in {places}. {remedy} {ways}.")
    return found.resolve()


def _package_vars(settings: DbtSettings, declared: dict[str, Any], schema: str | None) -> dict[str, Any]:
    """The host's settings, so that the command and `dbt run` build the same graph in the same place."""
    scoped = declared | (declared.get(PACKAGE_NAME) or {})
    ours = (name for name in scoped if str(name).startswith("lineage_") and name != PACKAGE_NAME)
    variables = {name: settings.rendered(scoped[name]) for name in ours}  # a macro refuses Jinja that is left, by name
    setting = schema or variables.get("lineage_schema") or settings.environment.get("DBT_LINEAGE_SCHEMA")
    if "env_var" in str(setting) and "{{" in str(setting):
        raise ProfileError(f"lineage_schema is {setting!r}, which cannot be rendered here. Is that variable set?")
    if setting and not _SCHEMA.fullmatch(str(setting)):
        raise BadRequestError(
            f"The schema must be SCHEMA or DATABASE.SCHEMA, in letters, digits and underscores, but is {setting!r}."
        )
    return variables | ({"lineage_schema": str(setting)} if setting else {})


def _default_profile(of_project: object, profiles_dir: Path) -> str:
    names = [name for name in read_yaml(profiles_dir / "profiles.yml") if name != "config"]
    if of_project and "{" not in str(of_project):
        return str(of_project)
    if len(names) != 1:
        choices = f"{profiles_dir / 'profiles.yml'} has: {', '.join(names)}"
        raise ProfileError(f"Choose a profile with {argument('profile')}. {choices}.")
    return str(names[0])


def _profile_in(folder: Path | None, name: str) -> object:
    with suppress(LineageError):
        return folder and read_yaml(folder / "profiles.yml").get(name)
    return None


def _disagreements(found: Mapping[Release, Destination | LineageError], last: tuple[Release, Path] | None) -> list[str]:
    """They name no value, since .env holds secrets."""
    notices = []
    for release, source in _FIRST_READ_BY.items():
        if (last and last[0] >= release) or _outcome(found[release]) == _outcome(found[Release(release - 1)]):
            continue
        if last:
            notices.append(
                f"Settings in {source} are passed over, as they are by dbt 1.{last[0]}, which wrote {last[1]}. "
                f"dbt 1.{release} reads them, and may use another graph."
            )
        else:
            notices.append(
                f"Settings in {source} apply, as in dbt 1.{release} and later. "
                "An earlier dbt passes them over, and may use another graph."
            )
    return notices


def _outcome(found: Destination | LineageError) -> object:
    if isinstance(found, LineageError):
        return str(found)
    read = re.findall(r"env_var\(\W*(\w+)", str(_profile_in(found.profiles_dir, found.profile)))
    return found, [found.environment.get(name) for name in read]
