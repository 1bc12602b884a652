// The nodes and edges of explorer/drawing.py, with an index in each direction.

import { spaced } from "explorer/words.js";

const TESTS = ["test", "unit_test"];

export class Graph {
  /** @param {GraphData} data */
  constructor(data) {
    this.data = data;
    this.assets = data.assets;
    this.assetCount = data.assets.node_id.length;
    this.nodeCount = this.assetCount + data.columns.name.length;
    this.firstColumns = new Int32Array(this.assetCount + 1).fill(this.assetCount);
    this.assetOfNode = Int32Array.from({ length: this.nodeCount }, (_, node) => node);
    data.column_counts.forEach((count, asset) => {
      this.firstColumns[asset + 1] = this.firstColumns[asset] + count;
      this.assetOfNode.fill(asset, this.firstColumns[asset], this.firstColumns[asset + 1]);
    });
    this.assetsById = new Map(data.assets.node_id.map((id, asset) => [id, asset]));
    this.edgesBy = { down: indexed(data.edges.from, this.nodeCount), up: indexed(data.edges.to, this.nodeCount) };
  }

  /** @param {number} node */
  isColumn(node) {
    return node >= this.assetCount;
  }

  /** @param {number} node */
  assetOf(node) {
    return this.assetOfNode[node];
  }

  /** @param {number} node */
  isTest(node) {
    return TESTS.includes(this.assets.node_type[this.assetOf(node)] ?? "");
  }

  /** @param {number} asset */
  columnsOf(asset) {
    return Array.from({ length: this.data.column_counts[asset] }, (_, place) => this.firstColumns[asset] + place);
  }

  /** @param {number} column @param {keyof GraphData["columns"]} field */
  ofColumn(column, field) {
    return this.data.words[this.data.columns[field][column - this.assetCount]] ?? "";
  }

  /** @param {number} node */
  idOf(node) {
    const id = this.assets.node_id[this.assetOf(node)];
    return this.isColumn(node) ? `${id}.${this.ofColumn(node, "id_part")}` : id;
  }

  /** @param {number} node */
  nameOf(node) {
    const name = this.assets.name[this.assetOf(node)];
    return this.isColumn(node) ? `${name}.${this.ofColumn(node, "name")}` : name;
  }

  /** @param {number} node */
  typeOf(node) {
    return this.isColumn(node) ? "column" : spaced(this.assets.node_type[node] ?? "table");
  }

  /** 1 for the most critical. @param {number} node */
  levelOf(node) {
    return this.data.criticality_levels[this.assets.criticality[this.assetOf(node)] ?? ""] ?? 9;
  }

  /** @param {string} id @returns {number | undefined} */
  find(id) {
    if (this.assetsById.has(id)) return this.assetsById.get(id);
    for (let dot = id.lastIndexOf("."); dot > 0; dot = id.lastIndexOf(".", dot - 1)) {
      const asset = this.assetsById.get(id.slice(0, dot));
      const column = asset === undefined ? undefined : this.columnsOf(asset).find((each) => this.idOf(each) === id);
      if (column !== undefined) return column;
    }
    return undefined;
  }

  /** @param {Direction} direction @param {number} node @returns {Line[]} */
  linesOn(direction, node) {
    const { starts, edges } = this.edgesBy[direction];
    const { from, to, kind } = this.data.edges;
    return Array.from(edges.subarray(starts[node], starts[node + 1]), (edge) => ({
      from: from[edge],
      to: to[edge],
      kind: this.data.edge_kinds[kind[edge]],
    }));
  }
}

/** @param {Direction} direction @param {Line} line */
export function farEnd(direction, line) {
  return direction === "down" ? line.to : line.from;
}

/** The edges of each node are `edges` from its start to the next node's. @param {number[]} ends @param {number} count */
function indexed(ends, count) {
  const starts = new Int32Array(count + 1);
  for (const node of ends) starts[node + 1]++;
  for (let node = 0; node < count; node++) starts[node + 1] += starts[node];
  const next = starts.slice();
  const edges = new Int32Array(ends.length);
  ends.forEach((node, edge) => (edges[next[node]++] = edge));
  return { starts, edges };
}
