"""Tableau's XML, written from a few words. `write` makes any number of charts."""

from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

POSTGRES = "class='postgres' dbname='db' server='warehouse.example.com' username='reader' password='hunter2'"


def table(name, alias=None, connection="pg"):
    return f"<relation connection='{connection}' name='{alias or name}' table='[s].[{name}]' type='table'/>"


def custom_sql(alias, sql):
    return f"<relation connection='pg' name='{alias}' type='text'>{escape(sql)}</relation>"


def equal(left, right):
    return f"<expression op='='><expression op={quoteattr(left)}/><expression op={quoteattr(right)}/></expression>"


def join(left, right, condition):
    return f"<relation type='join' join='left'><clause type='join'>{condition}</clause>{left}{right}</relation>"


def calculation(name, formula, attributes=""):
    inner = f"<calculation class='tableau' formula={quoteattr(formula)}/>"
    return f"<column name='[{name}]' {attributes}>{inner}</column>"


def data_source(name, relation, columns, body="", connections=None):
    """`columns` has those of each alias. As in Tableau, a name that is taken gets its table's: `id (orders)`."""
    records, taken = [], set()
    for alias, names in columns.items():
        for column in names.split():
            taken.add(local := f"{column} ({alias})" if column in taken else column)
            records.append(
                f"<metadata-record class='column'><remote-name>{column}</remote-name><local-name>[{local}]</local-name>"
                f"<parent-name>[{alias}]</parent-name></metadata-record>"
            )
    named = "".join(
        f"<named-connection name='{key}' caption='{key}'><connection {attributes}/></named-connection>"
        for key, attributes in (connections or {"pg": POSTGRES}).items()
    )
    return (
        f"<datasource name='{name}'><connection class='federated'><named-connections>{named}</named-connections>"
        f"{relation}<metadata-records>{''.join(records)}</metadata-records></connection>{body}</datasource>"
    )


def related(name, columns, relationships, body="", relations=None):
    """Each relationship is two tables, each followed by its key."""
    relations = {each: table(each) for each in columns} | (relations or {})
    objects = "".join(
        f"<object id='{key}_1' caption='{key}'><properties context=''>{relation}</properties>"
        f"<properties context='extract'>{table('Extract')}</properties></object>"
        for key, relation in relations.items()
    )
    links = "".join(
        f"<relationship>{equal(f'[{key}]', f'[{other_key}]')}<first-end-point object-id='{one}_1'/>"
        f"<second-end-point object-id='{other}_1'/></relationship>"
        for one, key, other, other_key in relationships
    )
    graph = f"<object-graph><objects>{objects}</objects><relationships>{links}</relationships></object-graph>"
    return data_source(
        name, f"<relation type='collection'>{''.join(relations.values())}</relation>", columns, body + graph
    )


def proxy(name, published, body=""):
    connection = (
        f"<connection class='sqlproxy' dbname='{published}'><relation name='sqlproxy' table='[sqlproxy]' type='table'/>"
    )
    return f"<datasource name='{name}'>{connection}</connection>{body}</datasource>"


def sheet(name, rows, view="", pane="", rest="", sources="d"):
    """`rows` are instances of its first data source, such as `sum:total:qk`, separated by slashes."""
    listed = "".join(f"<datasource name='{each}'/>" for each in sources.split())
    shelf = " / ".join(
        each if each[0] == "[" else f"[{sources.split()[0]}].[{each}]" for each in rows.split("/") if each
    )
    return (
        f"<worksheet name='{name}'><table><view><datasources>{listed}</datasources>{view}</view>"
        f"<panes><pane>{pane}</pane></panes><rows>{escape(shelf)}</rows><cols/>{rest}</table></worksheet>"
    )


def dashboard(name, *sheets, rest=""):
    zones = "".join(f"<zone name='{each}'/>" for each in sheets)
    return f"<dashboard name='{name}'><zones><zone type-v2='layout-basic'>{zones}{rest}</zone></zones></dashboard>"


def workbook(sources, sheets=(), dashboards=(), rest=""):
    return (
        f"<?xml version='1.0' encoding='utf-8' ?>\n<workbook><datasources>{''.join(sources)}</datasources>{rest}\n"
        f"<worksheets>{''.join(sheets)}</worksheets>\n<dashboards>{''.join(dashboards)}</dashboards></workbook>"
    )


def write(folder, charts):
    """Twenty sheets to a workbook, on two related tables of `db.s.t0` to `t49`, with columns `c0` to `c19`."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    columns = " ".join(f"c{each}" for each in range(20))
    for number, first in enumerate(range(0, charts, 20)):
        one, other = f"t{number % 50}", f"t{(number + 1) % 50}"
        ratios = "".join(calculation(f"ratio{each}", f"SUM([c{each}]) / SUM([c{each + 5}])") for each in range(5))
        source = related("d", {one: columns, other: columns}, [(one, "c0", other, f"c0 ({other})")], ratios)
        sheets = {
            f"Sheet {each}": sheet(
                f"Sheet {each}",
                f"none:c{each % 20}:nk/usr:ratio{each % 5}:qk" + f"/sum:c{each % 7} ({other}):qk" * (each % 2),
                view=f"<filter class='categorical' column='[d].[none:c{each % 11}:nk]'/>",
            )
            for each in range(first, min(first + 20, charts))
        }
        boards = [
            dashboard(f"Board {first + each}", *list(sheets)[each : each + 10]) for each in range(0, len(sheets), 10)
        ]
        (folder / f"workbook{number}.twb").write_text(workbook([source], sheets.values(), boards))
    return folder
