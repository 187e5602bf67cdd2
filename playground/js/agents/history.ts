// What a run of a protocol does to its channels, locks and counters. Steps are positions in the run.

import type { ProtocolStep, Topology } from "ravel-check";

export interface Message {
  channel: string;
  label: string;
  from: string;
  /** Who received it, or else the first who could. */
  to: string | undefined;
  sent: number;
  received?: number;
}

/** A lock, or one unit of a counter, in an agent's hands. */
export interface Hold {
  resource: string;
  agent: string;
  acquired: number;
  released?: number;
  /** Tells apart what one agent holds at the same time. */
  slot: number;
}

export interface History {
  messages: Message[];
  holds: Hold[];
  /** The steps that release a lock which their agent does not hold. */
  strays: Set<number>;
}

export function history(run: ProtocolStep[], { channels, resources }: Topology): History {
  const found: History = { messages: [], holds: [], strays: new Set() };
  const queues = new Map(channels.map(({ id }) => [id, [] as Message[]]));
  let held: Hold[] = [];
  for (const [at, { agent, call }] of run.entries()) {
    if (call?.op === "send") {
      const receivers = channels.find(({ id }) => id === call.channel)?.to ?? [];
      const to = receivers.find((other) => other !== agent) ?? receivers[0];
      const message = { channel: call.channel, label: call.label, from: agent, to, sent: at };
      found.messages.push(message);
      queues.get(call.channel)?.push(message);
    } else if (call?.op === "receive") {
      const message = queues.get(call.channel)?.shift();
      if (message) Object.assign(message, { to: agent, received: at });
    } else if (call?.op === "acquire") {
      const taken = new Set(held.filter((hold) => hold.agent === agent).map(({ slot }) => slot));
      let slot = 0;
      while (taken.has(slot)) slot++;
      const hold = { resource: call.resource, agent, acquired: at, slot };
      found.holds.push(hold);
      held.push(hold);
    } else if (call?.op === "release") {
      const alike = held.filter(({ resource }) => resource === call.resource);
      const own = alike.findLast((hold) => hold.agent === agent);
      if (!own && resources.find(({ id }) => id === call.resource)?.units === null) found.strays.add(at);
      const ended = own ?? alike[0];
      if (ended) ended.released = at;
      held = held.filter((hold) => hold !== ended);
    }
  }
  return found;
}

export function sentence({ agent, label, call }: ProtocolStep): string {
  switch (call?.op) {
    case undefined:
      return `${agent} takes the step ${label} by itself`;
    case "acquire":
      return `${agent} acquires ${call.resource}`;
    case "release":
      return `${agent} releases ${call.resource}`;
    case "send":
      return `${agent} sends "${call.label}" on ${call.channel}`;
    case "receive":
      return `${agent} receives ${call.label === undefined ? "a message" : `"${call.label}"`} on ${call.channel}`;
    case "done":
      return `${agent} is done`;
  }
}

/** Who holds what after a step, and which messages are on their way. */
export function standing({ holds, messages }: History, at: number): string[] {
  const lasts = (start: number, end = Infinity) => start <= at && at < end;
  const facts = [
    ...holds.filter((it) => lasts(it.acquired, it.released)).map((it) => `${it.agent} holds ${it.resource}`),
    ...messages.filter((it) => lasts(it.sent, it.received)).map((it) => `"${it.label}" is in ${it.channel}`),
  ];
  const counts = new Map<string, number>();
  for (const fact of facts) counts.set(fact, (counts.get(fact) ?? 0) + 1);
  return Array.from(counts, ([fact, count]) => (count > 1 ? `${fact} (×${String(count)})` : fact));
}
