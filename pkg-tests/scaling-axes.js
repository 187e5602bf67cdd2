// Inputs that grow in one way each, for measure-scaling.js. An axis has a usual size `n`, the files of any size, and
// the jobs that read them.

const range = (n) => Array.from({ length: n }, (_, i) => i);
const each = (n, item, separator = "\n") => range(n).map(item).join(separator);
const json = (n, item) => `${each(n, (i) => JSON.stringify(item(i)))}\n`;

const module = (name, body) => `---- MODULE ${name} ----\n${body}\n====\n`;
const spec = (body, config = "") => ({
  "S.tla": module("S", `EXTENDS Integers, Sequences, TLC\n${body}`),
  "S.cfg": `INIT Init NEXT Next INVARIANT Inv\n${config}\n`,
});
/** Two states, so that the text is all the work. */
const flip = (text, invariant = "TRUE", config = "") =>
  spec(`VARIABLE x\n${text}\nInit == x = 0\nNext == x' = 1 - x\nInv == x < 2 /\\ ${invariant}`, config);
const counter = (last, invariant) =>
  spec(`VARIABLE x\nInit == x = 0\nNext == x' = (x + 1) % ${last}\nInv == ${invariant}`);
const algorithm = (text) => ({
  "S.tla": module("S", `EXTENDS Integers, Sequences\n(* --algorithm S {\n${text}\n} *)`),
  "S.cfg": "SPECIFICATION Spec\n",
});

const READ = ["parse", "lint", "check", "lsp"];
const TYPED = [...READ, "typecheck", "codegen"];
const SEARCHED = [...TYPED, "graph", "certify", "cert-check"];
const REPORTED = ["lint", "lint-json", "lint-sarif", "lsp"];
const TRANSLATED = ["parse", "lint", "lsp", "pcal"];
const TRACED = [
  "check",
  "check-json",
  "check-sarif",
  "explain",
  "dump",
  "explain-dump",
  "graph-trace",
  "certify",
  "cert-check",
];

const all = (n, item) => `(${each(n, (i) => `/\\ ${item(i)}`, " ")})`;

const TLA = {
  definitions: [
    2000,
    TYPED,
    (n) =>
      flip(
        each(n, (i) => `D${i} == x + ${i}`),
        all(n, (i) => `D${i} >= 0`),
      ),
  ],
  variables: [
    190,
    // Generated code nests each assignment, and has a limit of 400 levels.
    SEARCHED.filter((job) => job !== "codegen"),
    (n) =>
      spec(
        `VARIABLES ${each(n, (i) => `v${i}`, ", ")}\nInit ==\n${each(n, (i) => `  /\\ v${i} = 0`)}\n` +
          `Next ==\n${each(n, (i) => `  /\\ v${i}' = 1 - v${i}`)}\nInv == v0 < 2`,
      ),
  ],
  actions: [
    1000,
    SEARCHED,
    (n) =>
      spec(
        `VARIABLE x\n${each(n, (i) => `A${i} == x < ${i + 2} /\\ x' = 1 - x`)}\nInit == x = 0\n` +
          `Next ==\n${each(n, (i) => `  \\/ A${i}`)}\nInv == x < 2`,
      ),
  ],
  conjuncts: [2000, SEARCHED, (n) => flip(`Big ==\n${each(n, (i) => `  /\\ x # ${i + 2}`)}`, "Big")],
  "one long line": [2000, [...TYPED, "tree"], (n) => flip(`Big == ${all(n, (i) => `x # ${i + 2}`)}`, "Big")],
  "LET definitions": [
    1000,
    TYPED,
    (n) => flip(`Big == LET\n${each(n, (i) => `  d${i} == x + ${i}`)}\n  IN ${all(n, (i) => `d${i} >= 0`)}`, "Big"),
  ],
  "CASE arms": [
    1000,
    [...READ, "typecheck"],
    (n) => flip(`Big == CASE ${each(n, (i) => `x = ${i} -> ${i}`, "\n  [] ")}`, "Big >= 0"),
  ],
  "record fields": [
    1000,
    SEARCHED.filter((job) => job !== "codegen"),
    (n) => flip(`R == [${each(n, (i) => `f${i} |-> x`, ",\n  ")}]`, "R.f0 < 2"),
  ],
  strings: [
    3000,
    SEARCHED,
    (n) => flip(`Names == {${each(n, (i) => `"s${i}"`, ",\n  ")}}`, `(IF x = 0 THEN "a" ELSE "b") \\notin Names`),
  ],
  "string length": [500_000, TYPED, (n) => flip(`Text == "${"a".repeat(n)}"`, `(IF x = 0 THEN "a" ELSE "b") # Text`)],
  comments: [20_000, READ, (n) => flip(each(n, (i) => (i % 2 ? `\\* line ${i}` : `(* block ${i} *)`)))],
  modules: [
    90,
    TYPED,
    (n) => ({
      ...flip(
        each(n, (i) => `INSTANCE M${i}`),
        all(n, (i) => `M${i}D0`),
      ),
      ...Object.fromEntries(
        range(n).map((i) => [
          `M${i}.tla`,
          module(
            `M${i}`,
            each(10, (d) => `M${i}D${d} == TRUE`),
          ),
        ]),
      ),
    }),
  ],
  instances: [
    500,
    TYPED,
    (n) => ({
      ...flip(
        each(n, (i) => `I${i} == INSTANCE M WITH c <- ${i + 2}`),
        all(n, (i) => `I${i}!Differs`),
      ),
      "M.tla": module("M", "CONSTANT c\nVARIABLE x\nDiffers == x # c"),
    }),
  ],
  constants: [
    1000,
    SEARCHED,
    (n) =>
      flip(
        each(n, (i) => `CONSTANT C${i}`),
        all(n, (i) => `C${i} # x`),
        each(n, (i) => `CONSTANT C${i} = m${i}`),
      ),
  ],
  invariants: [
    1000,
    SEARCHED,
    (n) =>
      flip(
        each(n, (i) => `I${i} == x # ${i + 2}`),
        "TRUE",
        each(n, (i) => `INVARIANT I${i}`),
      ),
  ],
  assumptions: [2000, READ, (n) => flip(each(n, (i) => `ASSUME ${i} >= 0`))],
  warnings: [1000, REPORTED, (n) => flip(each(n, (i) => `Unused${i} == ${i}`))],
  "warnings on one line": [300, REPORTED, (n) => flip(each(n, (i) => `Unused${i} == ${i}`, " "))],
  "unknown names": [500, REPORTED, (n) => flip(each(n, (i) => `Name${i} == Nmae${i}`))],
  "syntax errors": [2000, REPORTED, (n) => flip(each(n, (i) => `D${i} == (1 +`))],
  "trace length": [2000, TRACED, (n) => counter(n + 1, `x < ${n}`)],
  states: [10_000, ["check", "certify", "cert-check"], (n) => counter(n, "x >= 0")],
  "states under fairness": [
    5000,
    ["check", "certify", "cert-check"],
    (n) => ({
      "S.tla": module(
        "S",
        `EXTENDS Integers\nVARIABLE x\nNext == x' = (x + 1) % ${n}\nSpec == x = 0 /\\ [][Next]_x /\\ WF_x(Next)\nLive == []<>(x = 0)`,
      ),
      "S.cfg": "SPECIFICATION Spec PROPERTY Live\n",
    }),
  ],
  "temporal parts": [
    2000,
    ["check"],
    (n) => ({
      "S.tla": module(
        "S",
        `EXTENDS Integers\nVARIABLE x\nSpec == x = 0 /\\ [][x' = 1 - x]_x\nLive == ${all(n, (i) => `<>(x <= ${i})`)}`,
      ),
      "S.cfg": "SPECIFICATION Spec PROPERTY Live\n",
    }),
  ],
  "files in a folder": [
    40,
    ["parse-all", "lint-all"],
    (n) =>
      Object.fromEntries(
        range(n).map((i) => [
          `M${i}.tla`,
          module(
            `M${i}`,
            each(50, (d) => `M${i}D${d} == {${d}}`),
          ),
        ]),
      ),
  ],
  "graph states": [1000, ["graph"], (n) => counter(n, "x >= 0")],
  "value in a trace": [
    2000,
    TRACED,
    (n) => spec(`VARIABLE f\nInit == f = [i \\in 0..${n} |-> 0]\nNext == f' = [i \\in 0..${n} |-> 1]\nInv == f[0] = 0`),
  ],
  "JSON records": [
    5000,
    ["check"],
    (n) => ({
      ...flip(`INSTANCE Json\nLog == ndJsonDeserialize("log.ndjson")`, "Len(Log) > x"),
      "log.ndjson": json(n, (i) => ({ id: i, name: `n${i}` })),
    }),
  ],
  "PlusCal labels": [
    500,
    TRANSLATED,
    (n) => algorithm(`variable x = 0;\n{\n${each(n, (i) => `l${i}: x := ${i};`)}\n}`),
  ],
  "PlusCal statements": [
    500,
    TRANSLATED,
    (n) => algorithm(`variable x = 0;\n{ l:\n${each(n, (i) => `await x < ${i + 1};`)}\n}`),
  ],
  "PlusCal processes": [
    90,
    TRANSLATED,
    (n) => algorithm(`variable x = 0;\n${each(n, (i) => `process (P${i} = ${i}) { l${i}: x := ${i}; }`)}`),
  ],
  "PlusCal variables": [
    500,
    TRANSLATED,
    (n) => algorithm(`variables ${each(n, (i) => `v${i} = 0`, ",\n")};\n{ l: v0 := 1; }`),
  ],
  "PlusCal macros": [
    300,
    TRANSLATED,
    (n) =>
      algorithm(
        `variable x = 0;\n${each(n, (i) => `macro M${i}() { x := ${i}; }`)}\n{\n${each(n, (i) => `l${i}: M${i}();`)}\n}`,
      ),
  ],
  "PlusCal procedures": [
    100,
    TRANSLATED,
    (n) =>
      algorithm(
        `variable x = 0;\n${each(n, (i) => `procedure P${i}() { p${i}: x := ${i}; return; }`)}\n{\n${each(n, (i) => `l${i}: call P${i}();`)}\n}`,
      ),
  ],
  "proof steps": [
    300,
    ["parse", "lsp", "proof"],
    (n) =>
      flip(`THEOREM TRUE\n${each(n, (i) => `<1>${i + 1}. x = x\n  ${i ? `BY <1>${i}` : "OBVIOUS"}`)}\n<1> QED OBVIOUS`),
  ],
  theorems: [
    20,
    ["parse", "lsp", "proof"],
    (n) => flip(each(n, (i) => `D${i} == TRUE\nTHEOREM T${i} == D${i} BY DEF D${i}`)),
  ],
};

const net = (nodes) => ({
  "model.pnml": `<pnml><net id="n" type="http://www.pnml.org/version-2009/grammar/ptnet"><page id="g">\n${nodes}\n</page></net></pnml>\n`,
});
const place = (id, tokens) => `<place id="${id}"><initialMarking><text>${tokens}</text></initialMarking></place>`;
const arc = (from, to) => `<arc id="${from}-${to}" source="${from}" target="${to}"/>`;
const move = (id, from, to) => `<transition id="${id}"/>${arc(from, id)}${arc(id, to)}`;
const ring = (n) => each(n, (i) => place(`p${i}`, i ? 0 : 1) + move(`t${i}`, `p${i}`, `p${(i + 1) % n}`));
const formula = (i) =>
  `<property><id>f${i}</id><formula><all-paths><globally><integer-le><tokens-count><place>p${i % 3}</place></tokens-count>` +
  `<integer-constant>${i}</integer-constant></integer-le></globally></all-paths></formula></property>`;

const NETS = {
  "net places": [1000, ["net"], (n) => net(ring(n))],
  "net transitions": [
    2000,
    ["net", "mcc-states"],
    (n) => net(`${ring(2)}\n${each(n, (i) => move(`u${i}`, "p0", "p1"))}`),
  ],
  "arcs of a transition": [
    2000,
    ["net", "mcc-states"],
    (n) => net(`<transition id="t"/>\n${each(n, (i) => place(`p${i}`, 1) + arc(`p${i}`, "t"))}`),
  ],
  "net formulas": [
    300,
    ["mcc"],
    (n) => ({
      ...net(ring(3)),
      "ReachabilityCardinality.xml": `<property-set>\n${each(n, formula)}\n</property-set>\n`,
    }),
  ],
};

/** In each design the first state is bad, so that reading and encoding are all the work. */
const HARDWARE = {
  "AIGER gates": [
    20_000,
    ["aiger"],
    (n) => ({
      "d.aag": `aag ${2 * n + 1} ${n + 1} 0 0 ${n} 1\n${each(n + 1, (i) => 2 * i + 2)}\n${4 * n + 2}\n${each(n, (i) => `${2 * (n + i) + 4} ${2 * (n + i) + 2} ${2 * i + 2}`)}\n`,
    }),
  ],
  "AIGER latches": [
    10_000,
    ["aiger"],
    (n) => ({
      "d.aag": `aag ${n + 1} 1 ${n} 0 0 1\n2\n${each(n, (i) => `${2 * i + 4} ${2 * i + 2}`)}\n${2 * n + 3}\n${each(n, (i) => `l${i} r${i}`)}\n`,
    }),
  ],
  "AIGER properties": [300, ["aiger"], (n) => ({ "d.aag": `aag 1 0 1 0 0 ${n}\n2 2\n${each(n, () => 2)}\n` })],
  "BTOR2 states": [
    2000,
    ["btor2"],
    (n) => ({
      "d.btor2": `1 sort bitvec 1\n2 input 1\n${each(n, (i) => `${2 * i + 3} state 1 s${i}\n${2 * i + 4} next 1 ${2 * i + 3} ${i ? 2 * i + 1 : 2}`)}\n${2 * n + 3} bad ${2 * n + 1}\n`,
    }),
  ],
};

const entry = (i, citations) => ({
  id: `e${i + 1}`,
  type: "claim",
  status: "active",
  author: "a",
  text: `claim ${i}`,
  citations,
  meta: {},
});
const LEDGER = ["ledger-show", "ledger-check", "ledger-retract", "ledger-undo"];
const policy = (n) => ({
  "S.tla": module(
    "S",
    `VARIABLE x\nInit == x = 0\n${each(n, (i) => `A${i} == x' = ${i}`)}\nNext ==\n${each(n, (i) => `  \\/ A${i}`)}`,
  ),
});

const AGENTS = {
  "guard events": [5000, ["guard"], (n) => ({ ...policy(2), "log.jsonl": json(n, (i) => ({ action: `A${i % 2}` })) })],
  "guard refusals": [
    1000,
    ["guard-all"],
    (n) => ({ ...policy(2), "log.jsonl": json(n, (i) => ({ action: `B${i}` })) }),
  ],
  "guard runs": [
    1000,
    ["guard"],
    (n) => ({ ...policy(2), "log.jsonl": json(n, () => ({ trace: [{ action: "A0" }] })) }),
  ],
  "guard actions": [400, ["guard"], (n) => ({ ...policy(n), "log.jsonl": json(5, (i) => ({ action: `A${i}` })) })],
  "ledger, a chain": [3000, LEDGER, (n) => ({ "l.jsonl": json(n, (i) => entry(i, i ? [`e${i}`] : [])) })],
  "ledger, a fan": [3000, LEDGER, (n) => ({ "l.jsonl": json(n, (i) => entry(i, i ? ["e1"] : [])) })],
  "ledger citations": [
    3000,
    LEDGER,
    (n) => ({ "l.jsonl": json(n + 1, (i) => entry(i, i < n ? [] : range(n).map((cited) => `e${cited + 1}`))) }),
  ],
  "ledger additions": [3000, ["ledger-add"], (n) => ({ "new.jsonl": json(n, (i) => ({ text: `claim ${i}` })) })],
};

export const AXES = { ...TLA, ...NETS, ...HARDWARE, ...AGENTS };
