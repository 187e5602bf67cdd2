//! Algorithms on a graph given as each node's successors. All keep their own stacks, and are linear or nearly so.

use alloc::vec;
use alloc::vec::Vec;

use hashbrown::HashSet;

const NONE: usize = usize::MAX;

/// What can be reached from `start`, nearest first and without `start`.
pub fn reach<I: Iterator<Item = usize>>(start: usize, mut next: impl FnMut(usize) -> I) -> Vec<usize> {
    let (mut found, mut seen, mut done) = (vec![start], HashSet::<usize>::from([start]), 0);
    while let Some(&node) = found.get(done) {
        found.extend(next(node).filter(|&next| seen.insert(next)));
        done += 1;
    }
    found.remove(0);
    found
}

pub fn reversed(graph: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut reversed = vec![Vec::new(); graph.len()];
    graph.iter().enumerate().for_each(|(from, next)| next.iter().for_each(|&to| reversed[to].push(from)));
    reversed
}

/// A depth-first forest.
struct Forest {
    preorder: Vec<usize>,
    postorder: Vec<usize>,
    /// Each node's place in `preorder`.
    number: Vec<usize>,
    parent: Vec<usize>,
}

fn search(graph: &[Vec<usize>], roots: impl Iterator<Item = usize>) -> Forest {
    let unknown = vec![NONE; graph.len()];
    let mut forest = Forest { preorder: Vec::new(), postorder: Vec::new(), number: unknown.clone(), parent: unknown };
    let mut stack: Vec<(usize, core::slice::Iter<usize>)> = Vec::new();
    for root in roots {
        let mut next = Some(root);
        loop {
            match next {
                Some(node) if forest.number[node] == NONE => {
                    forest.number[node] = forest.preorder.len();
                    forest.parent[node] = stack.last().map_or(NONE, |top| top.0);
                    forest.preorder.push(node);
                    stack.push((node, graph[node].iter()));
                }
                Some(_) => {}
                None => forest.postorder.extend(stack.pop().map(|top| top.0)),
            }
            let Some((_, rest)) = stack.last_mut() else { break };
            next = rest.next().copied();
        }
    }
    forest
}

/// The strongly connected components that have a cycle, sorted (Kosaraju).
pub fn cycles(graph: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let forest = search(&reversed(graph), search(graph, 0..graph.len()).postorder.into_iter().rev());
    let components = forest.preorder.chunk_by(|_, &next| forest.parent[next] != NONE);
    let cyclic = components.filter(|nodes| nodes.len() > 1 || graph[nodes[0]].contains(&nodes[0]));
    let mut cycles: Vec<_> = cyclic.map(<[usize]>::to_vec).collect();
    cycles.iter_mut().for_each(|nodes| nodes.sort_unstable());
    cycles.sort_unstable();
    cycles
}

/// The nodes without which their part of the graph, taken as undirected, falls apart (Hopcroft and Tarjan).
pub fn cut_points(graph: &[Vec<usize>]) -> Vec<usize> {
    let mut both = reversed(graph);
    both.iter_mut().zip(graph).for_each(|(back, forth)| back.extend(forth));
    let Forest { postorder, number, parent, .. } = search(&both, 0..both.len());
    let (mut low, mut hanging) = (number.clone(), vec![0_usize; both.len()]);
    for node in postorder {
        low[node] = both[node].iter().map(|&next| number[next]).fold(low[node], usize::min);
        if parent[node] != NONE {
            hanging[parent[node]] += usize::from(low[node] >= number[parent[node]]);
            low[parent[node]] = low[parent[node]].min(low[node]);
        }
    }
    (0..both.len()).filter(|&node| hanging[node] > usize::from(parent[node] == NONE)).collect()
}

/// Each node's immediate dominator, as pairs in which a dominator comes before all that it dominates. Paths start at
/// the nodes without predecessors. This is the simple version of Lengauer and Tarjan's algorithm.
pub fn dominators(graph: &[Vec<usize>]) -> Vec<(usize, usize)> {
    let before = reversed(graph);
    let forest = search(graph, (0..graph.len()).filter(|&node| before[node].is_empty()));
    // From here on a node is its number plus one, and 0 is a root above all the sources.
    let (count, name) = (forest.preorder.len() + 1, |node: usize| forest.number.get(node).map_or(0, |it| it + 1));
    let mut semi: Vec<_> = (0..count).collect();
    let mut links = Links { ancestor: vec![NONE; count], best: semi.clone(), path: Vec::new() };
    let (mut dominator, mut waiting) = (vec![0; count], vec![Vec::new(); count]);
    for at in (1..count).rev() {
        let node = forest.preorder[at - 1];
        let parent = name(forest.parent[node]);
        let reached = before[node].iter().filter(|&&from| forest.number[from] != NONE);
        semi[at] = reached.map(|&from| semi[links.least(name(from), &semi)]).fold(parent, usize::min);
        waiting[semi[at]].push(at);
        links.ancestor[at] = parent;
        for below in core::mem::take(&mut waiting[parent]) {
            let least = links.least(below, &semi);
            dominator[below] = if semi[least] < semi[below] { least } else { parent };
        }
    }
    for at in 1..count {
        if dominator[at] != semi[at] {
            dominator[at] = dominator[dominator[at]];
        }
    }
    let pair = |at: usize| (forest.preorder[dominator[at] - 1], forest.preorder[at - 1]);
    (1..count).filter(|&at| dominator[at] != 0).map(pair).collect()
}

struct Links {
    ancestor: Vec<usize>,
    best: Vec<usize>,
    path: Vec<usize>,
}

impl Links {
    /// The node with the least semidominator on the way up from `node`, below the root. It compresses the path.
    fn least(&mut self, node: usize, semi: &[usize]) -> usize {
        let mut top = node;
        while self.ancestor[top] != NONE && self.ancestor[self.ancestor[top]] != NONE {
            self.path.push(top);
            top = self.ancestor[top];
        }
        while let Some(below) = self.path.pop() {
            let above = self.ancestor[below];
            if semi[self.best[above]] < semi[self.best[below]] {
                self.best[below] = self.best[above];
            }
            self.ancestor[below] = self.ancestor[above];
        }
        self.best[node]
    }
}
