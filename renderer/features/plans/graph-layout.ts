import { Graph, layout } from '@dagrejs/dagre';

export const NODE = { width: 208, height: 68 };
const GAP = { x: 40, y: 12 };

/** Laying out more takes too long, and nobody could read the result. */
const MAX_NODE_COUNT = 150;
const MAX_EDGE_COUNT = 400;

export interface GraphShape {
  /** Positions in the plan. */
  nodes: number[];
  /** A dependency, then the task that needs it. */
  edges: [number, number][];
}

/** Each node's top left corner. */
export type NodePositions = Map<number, { x: number; y: number }>;

/** The whole plan; or of a large one, the selected task and its neighbours. */
export function getGraphShape(dependencies: readonly (readonly number[])[], selected: number): GraphShape {
  const edges = dependencies.flatMap((needed, to) =>
    needed.filter((from) => from !== to).map((from): [number, number] => [from, to]),
  );
  if (dependencies.length <= MAX_NODE_COUNT && edges.length <= MAX_EDGE_COUNT)
    return { nodes: [...dependencies.keys()], edges };
  const centerIndex = Math.max(selected, 0);
  const adjacentEdges = edges.filter((edge) => edge.includes(centerIndex)).slice(0, MAX_NODE_COUNT);
  return { nodes: [...new Set([centerIndex, ...adjacentEdges.flat()])], edges: adjacentEdges };
}

/** Dependencies run from left to right. Tasks without any would make one tall column, so they fill a grid below. */
export function layOutNodes({ nodes, edges }: GraphShape): NodePositions {
  const linked = new Set(edges.flat());
  const graph = new Graph().setGraph({ rankdir: 'LR', ranksep: GAP.x, nodesep: GAP.y, edgesep: 0 });
  for (const node of linked) graph.setNode(String(node), { ...NODE });
  for (const [from, to] of edges) graph.setEdge(String(from), String(to), {});
  layout(graph);

  const positions: NodePositions = new Map();
  let [right, top] = [0, 0];
  for (const node of linked) {
    const { x, y } = graph.node(String(node));
    positions.set(node, { x: x - NODE.width / 2, y: y - NODE.height / 2 });
    right = Math.max(right, x);
    top = Math.max(top, y + NODE.height / 2 + 2 * GAP.y);
  }
  const unlinkedNodes = nodes.filter((node) => !linked.has(node));
  const columns = Math.max(Math.ceil(right / (NODE.width + GAP.x)), Math.round(Math.sqrt(unlinkedNodes.length / 2)), 1);
  unlinkedNodes.forEach((node, at) =>
    positions.set(node, {
      x: (at % columns) * (NODE.width + GAP.x),
      y: top + Math.floor(at / columns) * (NODE.height + GAP.y),
    }),
  );
  return positions;
}
