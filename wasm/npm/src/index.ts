// The package's exports. The functions are `Ravel`'s methods, for a caller who does not keep one.

import type * as api from "./api.js";
import { Ravel } from "./ravel.js";
import { grantedThreads } from "./runner.js";

export type * from "./api.js";
export { Guard, PolicyError, Refusal } from "./guard/index.js";
export { decodeLink, encodeLink, type Work } from "./link.js";
export { Ravel } from "./ravel.js";
export { pathOf, stateAt } from "./trace.js";

/** Quick calls take turns on this one. */
const shared = new Ravel();

let idle: Ravel | undefined;

/** A search may be long, so it gets workers of its own. Those of the last one stay for the next. */
async function alone<T>(search: (ravel: Ravel) => Promise<T>): Promise<T> {
  const ravel = idle ?? new Ravel();
  idle = undefined;
  try {
    return await search(ravel);
  } finally {
    (idle as Ravel | undefined)?.close();
    idle = ravel;
  }
}

/** Explores every reachable state of a spec, a design or a net, and checks its properties. */
export function check(options: api.CheckOptions): Promise<api.Report> {
  return alone((ravel) => ravel.check(options));
}

/** Checks a spec, a design or a net, and gives a certificate for the verdict. */
export function certify(options: api.CheckOptions): Promise<api.Certified> {
  return alone((ravel) => ravel.certify(options));
}

/** Checks a spec symbolically. `holds` comes with an inductive invariant, and a certificate that has been checked. */
export function prove(options: api.ProveOptions): Promise<api.Certified> {
  return alone((ravel) => ravel.prove(options));
}

/** Says whether an invariant is inductive and implies the configuration's goals, conjunct by conjunct. */
export function induct(options: api.InductOptions): Promise<api.InductionReport> {
  return alone((ravel) => ravel.induct(options));
}

/** Infers the type and the finite domain of each variable. */
export function typecheck(options: api.Options): Promise<api.TypeReport> {
  return shared.typecheck(options);
}

/** Says whether a certificate proves its claim, without any search. */
export function verifyCertificate(certificate: Uint8Array, options?: api.VerifyOptions): Promise<api.Verification> {
  return alone((ravel) => ravel.verifyCertificate(certificate, options));
}

/** Checks the properties along random walks. This can find a violation, but never gives `holds`. */
export function simulate(options: api.SimulateOptions): Promise<api.Report> {
  return alone((ravel) => ravel.simulate(options));
}

/** All states and steps of a small model. A report, which has a `verdict`, says why there is no graph. */
export function graph(options: api.GraphOptions): Promise<api.Graph | api.Report> {
  return alone((ravel) => ravel.graph(options));
}

/** Runs one examination of the Model Checking Contest on a net. Answers that are known outlast a limit or an abort. */
export function examine(options: api.ExamineOptions): Promise<api.ExaminationReport> {
  return alone((ravel) => ravel.examine(options));
}

/** The places, transitions and arcs of a net. A report, which has a `verdict`, says why it cannot be read. */
export function net(options: api.NetOptions): Promise<api.NetView | api.Report> {
  return shared.net(options);
}

/** The tokens after some firings, and what can fire next. A report, which has a `verdict`, says what is wrong. */
export function netPosition(options: api.NetPositionOptions): Promise<api.NetPosition | api.Report> {
  return shared.netPosition(options);
}

/** Verifies a protocol by which agents coordinate, and tells a flaw in the protocol's terms. */
export function verifyProtocol(options: api.VerifyProtocolOptions): Promise<api.ProtocolReport> {
  return alone((ravel) => ravel.verifyProtocol(options));
}

/** Finds the mistakes and the names in a spec and its configuration, without checking it. */
export function parse(options: api.Options): Promise<api.Analysis> {
  return shared.parse(options);
}

/** Says why a counterexample is one: that of a report, of one of its `further` findings, or an ITF trace. */
export function explain(
  counterexample: api.Report | api.Finding | api.Trace,
  options: api.Options,
): Promise<api.Explanation> {
  return shared.explain(counterexample, options);
}

/** Warnings about what is legal, but probably not meant. There are none if the spec has errors. */
export function lint(options: api.Options): Promise<api.Diagnostic[]> {
  return shared.lint(options);
}

/** Translates a module's PlusCal algorithm. It writes no file. */
export function translate(options: api.Options): Promise<api.Translated> {
  return shared.translate(options);
}

/** The value of an expression: by itself, among a spec's definitions, or in one of its states. */
export function evaluate(expression: string, options?: api.EvaluateOptions): Promise<api.Evaluation> {
  return shared.evaluate(expression, options);
}

/** Starts going through a spec by hand. */
export function session(options: api.SessionOptions): Promise<api.Session> {
  return shared.session(options);
}

/** How many threads a check uses by default. */
export function threads(): number {
  return grantedThreads();
}
