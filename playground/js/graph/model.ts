// A state graph as it is drawn: one link for all the steps from one state to another, and the shortest way to each state.

import { type Graph, type Move, type Trace, pathOf } from "ravel-check";

export interface Link {
  from: number;
  to: number;
  actions: string[];
}

export interface State {
  index: number;
  /** The value of each variable. */
  text: string[];
  initial: boolean;
  /** The steps on a shortest path from an initial state. */
  depth: number;
  /** The last of those. */
  arrival?: Link;
  incoming: Link[];
  outgoing: Link[];
}

export interface Model {
  vars: string[];
  states: State[];
  links: Link[];
}

export function modelOf(graph: Graph): Model {
  const states = graph.states.map((state, index): State => ({ ...state, index, depth: 0, incoming: [], outgoing: [] }));
  const links = new Map<number, Link>();
  for (const { from, to, action } of graph.edges) {
    const key = from * states.length + to;
    let link = links.get(key);
    if (!link) {
      links.set(key, (link = { from, to, actions: [] }));
      states[from]?.outgoing.push(link);
      states[to]?.incoming.push(link);
    }
    link.actions.push(action);
  }
  const reached = new Set(states.filter((state) => state.initial));
  for (const state of reached) {
    for (const arrival of state.outgoing) {
      const next = states[arrival.to];
      if (next && !reached.has(next)) reached.add(Object.assign(next, { arrival, depth: state.depth + 1 }));
    }
  }
  return { vars: graph.vars, states, links: [...links.values()] };
}

/** What a state is called. */
export const nameOf = (index: number): string => `State ${String(index + 1)}`;

export function shortestPath(model: Model, to: State): Move[] {
  const path: Move[] = [];
  for (let at: State | undefined = to; at; at = at.arrival && model.states[at.arrival.from]) {
    const { text, arrival } = at;
    const state = Object.fromEntries(model.vars.map((name, index) => [name, text[index] ?? ""]));
    path.unshift({ action: arrival?.actions[0] ?? "", state });
  }
  return path;
}

/** Where a counterexample lies on the graph. */
export interface Marks {
  /** For each of its states, its places in the trace, counting from 1. */
  states: Map<State, number[]>;
  /** Its last state, or the states of its cycle. */
  ends: Set<State>;
  /** For each of its links, the action that it takes. */
  links: Map<Link, string>;
  /** How many of its states the graph lacks. A constraint or a VIEW can leave them out. */
  missing: number;
}

export function marksOf(model: Model, trace: Trace | null): Marks {
  const marks: Marks = { states: new Map(), ends: new Set(), links: new Map(), missing: 0 };
  if (!trace) return marks;
  const byText = new Map(model.states.map((state) => [JSON.stringify(state.text), state]));
  const moves = pathOf(trace);
  const visited = moves.map(({ state }) => byText.get(JSON.stringify(model.vars.map((name) => state[name]))));
  const step = (from?: State, to?: State, move?: Move) => {
    const link = from?.outgoing.find((it) => it.to === to?.index);
    if (!link || !move) return;
    // A behaviour that stutters for ever takes no step, even where one would leave the state as it is.
    if (from !== to || link.actions.includes(move.action)) marks.links.set(link, move.action);
  };
  for (const [place, state] of visited.entries()) {
    if (!state) {
      marks.missing++;
      continue;
    }
    marks.states.set(state, [...(marks.states.get(state) ?? []), place + 1]);
    if (place >= (trace.loop ?? visited.length - 1)) marks.ends.add(state);
    step(visited[place - 1], state, moves[place]);
  }
  if (trace.loop !== undefined && trace.closing) {
    const [closing] = pathOf({ vars: trace.vars, states: [{ "#meta": trace.closing }] });
    step(visited.at(-1), visited[trace.loop], closing);
  }
  return marks;
}
