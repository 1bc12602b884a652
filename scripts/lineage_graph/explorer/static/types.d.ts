// What Python hands to the page, and the shapes that several modules share. A node is known by its number.

type Direction = "up" | "down";
type Child = Node | string | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | null | undefined>;

interface EdgeKind {
  edge_type: string;
  detail: string | null;
  evidence: string | null;
  is_opaque: boolean;
}

interface GraphData {
  assets: { node_id: string[]; name: string[] } & Record<
    "node_type" | "kind" | "criticality" | "owner" | "owner_gap" | "state",
    (string | null)[]
  >;
  column_counts: number[];
  columns: Record<"name" | "id_part" | "data_type", number[]>;
  words: (string | null)[];
  edges: Record<"from" | "to" | "kind", number[]>;
  edge_kinds: EdgeKind[];
  verdicts: Record<string, { rank: number; outcome: string; style: string } | undefined>;
  criticality_levels: Record<string, number | undefined>;
}

interface BlindSpot {
  gap: string;
  name: string | null;
  reason: string;
}

interface Gap extends BlindSpot {
  node: number | null;
  may_touch: string | null;
}

interface Person {
  person: string;
  email: string | null;
  contact: string | null;
  status: string;
  notice_days: number | null;
}

interface Owner extends Person {
  team: string | null;
  role: string | null;
  assets: number[];
}

interface Feed {
  project: string;
  feed: string;
  data_through: string;
  max_age_hours: number;
  is_stale: boolean;
}

interface PastChange {
  at: string;
  summary: string;
}

interface SiteData {
  assets_per_part: number;
  outcomes: [onDrop: string, isBlocked: boolean, onChange: string | null][];
  owners: Owner[];
  tags: Record<string, [node: number, previous: number | null, isGuess: boolean][]>;
  hubs: { node: number; direct: number; total: number }[];
  recent: { days: number; total: number; changes: (PastChange & { node: number | null; name: string })[] };
  coverage: Gap[];
  blind_spots: BlindSpot[];
  asset_blind_spots: Record<number, BlindSpot[] | undefined>;
}

interface SiteStart {
  folder: string;
  title: string;
  written_at: string;
  feeds: Feed[];
}

type Step = [type: string, cte: string | null, name: string | null, expression: string | null];

interface Details {
  file_path?: string;
  url?: string;
  cadence?: string;
  ready_by?: string;
  view_count?: number;
  last_used_at?: string;
  expression?: string;
  description?: string;
  described_by?: number;
  usage?: string;
  usage_doubt?: string;
  leads_to_use?: string;
  is_name_ambiguous?: boolean;
  steps?: Step[];
  history?: PastChange[];
  effects?: [outcome: number, gaps: number[]][];
}

interface Impact {
  node: number;
  verdict: string;
  is_blocked: boolean;
  reason?: string | null;
  evidence?: string;
  findings?: string[];
  route_names?: string[];
  file_path?: string | null;
  url?: string | null;
}

interface Section {
  title: string;
  lines: string[];
  is_leading: boolean;
  is_code: boolean;
}

/** A what-if of the site, or the one report of a page. */
interface Answer {
  headlines: string[];
  direction: string;
  impacts: Impact[];
  notify: (Person & { assets: string[]; message?: string | null; new_readers?: { asset: string; reader: string }[] })[];
  ownership_gaps: { name: string; gap: string; person: string | null }[];
  blind_spots: BlindSpot[];
  sections: Section[];
}

interface ReportData extends Omit<Answer, "impacts"> {
  impacts: Omit<Impact, "node">[];
  nodes: number[];
  roots: number[];
  root_words: Record<number, string | undefined>;
  beyond_depth: number;
  is_proposal: boolean;
  feeds: Feed[];
}

/** What the address holds. */
interface View {
  node?: string;
  tag?: string;
  owner?: string;
  change?: string;
  pick?: string;
  lines?: string;
  up?: number;
  down?: number;
  grow: string[];
  more: string[];
  wide: string[];
}

/** An edge to draw. */
interface Line {
  from: number;
  to: number;
  kind: EdgeKind;
}

/** A verdict, or the like, on a card. */
interface Mark {
  words: string;
  style: string;
  rank: number;
}

/** The part of the graph that a view is about. */
interface Scope {
  roots: number[];
  focus?: number;
  steps: Record<Direction, number>;
  marks: Map<number, Mark>;
  /** The lines that lead on from an asset. */
  linesOn(direction: Direction, asset: number): Line[];
  /** The columns that each card shows unasked. */
  rowsOf(assets: number[]): Map<number, number[]>;
  linesAmong(rows: Map<number, number[]>): Line[];
  /** Says what is affected, but cannot be drawn. */
  omission?: string;
  /** Whether a click marks an asset, and stays in this view. */
  isPicking: boolean;
  /** The names of what may read an asset, and is not in the graph. */
  unseenReadersOf?(asset: number): string[];
}

/** All that one address shows. Without a scope there is no picture. */
interface Scene {
  title: string;
  caption: string[];
  head: Child;
  panel: Child;
  scope?: Scope;
}
