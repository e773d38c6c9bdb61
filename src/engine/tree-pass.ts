import type { Chain } from './runner';
import type { JobWatch, Session } from './session';
import { lineage, type TokenTree, type TreeNode } from './token-tree';

/** Nodes to compute, parents first, and those of them whose result is needed. */
interface Pass {
  nodes: TreeNode[];
  outputs: TreeNode[];
  /** The nodes that hold no keys and values until this pass is done. */
  fresh: TreeNode[];
}

function uncomputedAbove(end: TreeNode): TreeNode[] {
  const nodes: TreeNode[] = [];
  for (const node of lineage(end)) {
    if (node.slots.length > 0) break;
    nodes.push(node);
  }
  return nodes.reverse();
}

export function countUncomputed(ends: Iterable<TreeNode>): number {
  const nodes = new Set<TreeNode>();
  for (const end of ends) {
    for (let node: TreeNode | null = end; node && !node.slots.length && !nodes.has(node); node = node.parent)
      nodes.add(node);
  }
  return nodes.size;
}

/** Fills one pass with the paths to `ends`, in their order, as far as the limits and the cache allow. */
function planPass({ tree, runner }: Session, ends: TreeNode[], needsOutput: (node: TreeNode) => boolean): Pass {
  const pass: Pass = { nodes: [], outputs: [], fresh: [] };
  const planned = new Set<TreeNode>();
  tree.beginPass();
  for (const end of ends.filter((node) => node.slots.length === 0 || needsOutput(node))) {
    if (planned.has(end)) continue;
    // A cached node keeps its keys and values but not its result, so it is computed again.
    const nodes = end.slots.length > 0 ? [end] : uncomputedAbove(end).slice(0, runner.limits.rows - planned.size);
    tree.touch(end);
    if (end.slots.length === 0 && !tree.makeRoom(nodes.length * tree.pool.perToken, planned.size === 0)) break;
    for (const node of nodes) {
      if (node.slots.length === 0) {
        tree.assign(node);
        pass.fresh.push(node);
      }
      planned.add(node);
      pass.nodes.push(node);
      if (needsOutput(node)) pass.outputs.push(node);
      if (pass.nodes.length === runner.limits.rows || pass.outputs.length === runner.limits.outputs) return pass;
    }
  }
  return pass;
}

function chainsOf(tree: TokenTree, { nodes, outputs }: Pass): Chain[] {
  const groups: TreeNode[][] = [];
  for (const [index, node] of nodes.entries()) {
    if (node.parent === nodes[index - 1]) groups.at(-1)!.push(node);
    else groups.push([node]);
  }
  const isOutput = new Set(outputs);
  return groups.map((group) => ({
    tokens: group.map((node) => node.token),
    start: group[0].position,
    path: tree.pathTo(group.at(-1)!, group[0].position + group.length),
    outputs: group.flatMap((node, index) => (isOutput.has(node) ? [index] : [])),
  }));
}

/**
 * Computes the paths to the nodes that `pending` gives, most urgent first, until it gives none.
 * After each pass it yields that pass's outputs, while the runner still holds their results.
 */
export async function* computePaths(
  session: Session,
  pending: () => TreeNode[],
  needsOutput: (node: TreeNode) => boolean,
  { signal, onProgress }: JobWatch,
): AsyncGenerator<TreeNode[]> {
  let done = 0;
  for (let ends = pending(); ends.length > 0; ends = pending()) {
    const total = done + countUncomputed(ends) + ends.filter((end) => end.slots.length > 0).length;
    const pass = planPass(session, ends, needsOutput);
    if (pass.nodes.length === 0) throw session.cacheTooSmall();
    const report = (share: number): void => onProgress?.('computing', (done + share * pass.nodes.length) / total);
    try {
      await session.forward(chainsOf(session.tree, pass), { signal, onProgress: report });
    } catch (error) {
      for (const node of pass.fresh) session.tree.evict(node);
      throw error;
    }
    done += pass.nodes.length;
    yield pass.outputs;
  }
}
