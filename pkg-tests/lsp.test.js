// The language server, driven as an editor drives it.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import { Editor, positionAt } from "./lsp-client.js";
import { folderOf } from "./mcp-client.js";

const module = (name, body) => `---- MODULE ${name} ----\n${body}\n====\n`;

const TANK = module(
  "Tank",
  String.raw`EXTENDS Naturals
CONSTANT Size
VARIABLE level
\* Adds *some* water, see [this](there).
Pour(n) == /\ level + n <= Size
           /\ level' = level + n`,
);

const PLANT = module(
  "Plant",
  String.raw`EXTENDS Naturals
CONSTANT Size
VARIABLES left, right
L == INSTANCE Tank WITH level <- left
R == INSTANCE Tank WITH level <- right
Init == left = 0 /\ right = 0
Next == \/ L!Pour(1) /\ UNCHANGED right
        \/ R!Pour(2) /\ UNCHANGED left
Low == left < 2`,
);

const CONFIG = "INIT Init\nNEXT Next\nCONSTANT Size = 4\nINVARIANT Low\nCHECK_DEADLOCK FALSE\n";
const PROJECT = { "Tank.tla": TANK, "Plant.tla": PLANT, "Plant.cfg": CONFIG };

const RELAY = module(
  "Relay",
  String.raw`EXTENDS Naturals
(* --algorithm Relay
variables baton = 0;
process Runner \in 1..2
begin
  Run: baton := baton + self;
  Again: if baton < 3 then goto Run; end if;
end process;
end algorithm; *)
Near == baton < 9`,
);

const ENDLESS = {
  "Up.tla": module("Up", "EXTENDS Naturals\nVARIABLE n\nInit == n = 0\nNext == n' = n + 1"),
  "Up.cfg": "INIT Init NEXT Next",
};

async function editorOf(t, files, { args = [], capabilities = undefined, open = [] } = {}) {
  const editor = await new Editor(folderOf(files), ["--workers", "1", ...args]).start(capabilities);
  t.after(() => editor.stop());
  for (const name of open) await editor.type(name);
  return editor;
}

const errors = (editor, name) =>
  editor
    .diagnostics(name)
    .filter(({ severity }) => severity === 1)
    .map(({ code, range }) => `${code} ${range.start.line + 1} ${editor.slice(name, range)}`);

const place = (editor, { uri, range }) =>
  `${basename(editor.path(uri))}:${range.start.line + 1} ${editor.slice(uri, range)}`;

async function references(editor, name, context, includeDeclaration = true) {
  const found = await editor.ask("references", name, context, { context: { includeDeclaration } });
  return found.map((location) => place(editor, location));
}

const rename = async (editor, name, context, newName) =>
  editor.apply(await editor.ask("rename", name, context, { newName }));

const actions = (editor, name, range, only = ["quickfix"]) =>
  editor.request("textDocument/codeAction", { ...editor.about(name), range, context: { diagnostics: [], only } });

/** Each as `type.modifier text`. */
async function tokens(editor, name) {
  const { data } = await editor.request("textDocument/semanticTokens/full", editor.about(name));
  const { tokenTypes, tokenModifiers } = editor.capabilities.semanticTokensProvider.legend;
  const found = [];
  for (let at = 0, line = 0, character = 0; at < data.length; at += 5) {
    const [down, right, length, type, modifiers] = data.slice(at, at + 5);
    [line, character] = [line + down, down > 0 ? right : character + right];
    const text = editor.slice(name, { start: { line, character }, end: { line, character: character + length } });
    assert.doesNotMatch(text, /^$|[\r\n]/);
    found.push(`${[tokenTypes[type], ...tokenModifiers.filter((_, bit) => modifiers & (1 << bit))].join(".")} ${text}`);
  }
  return found;
}

const lens = async (editor, name) => (await editor.request("textDocument/codeLens", editor.about(name)))[0]?.command;
const heard = (editor, method) => editor.until(() => editor.heard.find((it) => it.method === method)?.params);
const progress = (editor, kind) =>
  editor.until(() => editor.heard.find((it) => it.params?.value?.kind === kind)?.params);

async function click(editor, name) {
  const { command, arguments: args } = await lens(editor, name);
  editor.heard.length = 0;
  await editor.request("workspace/executeCommand", { command, arguments: args });
}

async function check(editor, name) {
  await click(editor, name);
  return (await heard(editor, "window/showMessage")).message;
}

test("diagnostics follow the typing in a module, an algorithm and a configuration", async (t) => {
  const editor = await editorOf(t, { ...PROJECT, "Relay.tla": RELAY });
  assert.deepEqual(await editor.type("Plant.tla"), []);
  const [typo] = await editor.type("Plant.tla", PLANT.replace("left < 2", "lefft < 2"));
  assert.equal(typo.message, "`lefft` is not defined\nhint: did you mean `left`?");
  assert.deepEqual(errors(editor, "Plant.tla"), ["unknown-name 10 lefft"]);
  assert.deepEqual(await editor.type("Plant.tla", PLANT), []);

  await editor.type("Relay.tla", RELAY.replace("goto Run", "goto Walk"));
  assert.deepEqual(errors(editor, "Relay.tla"), ["unknown-label 8 Walk"]);
  await editor.type("Relay.tla", RELAY.replace("+ self", "+ pace"));
  assert.deepEqual(errors(editor, "Relay.tla"), ["unknown-name 7 pace"]);

  await editor.type("Plant.cfg", CONFIG.replace("Low", "High"));
  assert.deepEqual(errors(editor, "Plant.cfg"), ["unknown-config-name 4 High"]);
  await editor.type("Small.cfg", CONFIG.replace("Next", "Step"));
  assert.deepEqual(errors(editor, "Small.cfg"), ["unknown-config-name 2 Step"]);
  assert.deepEqual(await editor.type("python/setup.cfg", "[metadata]\nname = x\n"), []);
});

test("a buffer overlays the disk, and what depends on a file is refreshed", async (t) => {
  const editor = await editorOf(t, PROJECT, { open: ["Plant.tla"] });
  const count = (wanted) => editor.until(() => errors(editor, "Plant.tla").length === wanted);
  await editor.type("Tank.tla", TANK.replace("Pour", "Fill"));
  await count(2);
  await editor.close("Tank.tla");
  await count(0);

  const { registrations } = await heard(editor, "client/registerCapability");
  assert.equal(registrations[0].method, "workspace/didChangeWatchedFiles");
  const changed = (type) =>
    editor.notify("workspace/didChangeWatchedFiles", { changes: [{ uri: editor.uri("Tank.tla"), type }] });
  writeFileSync(editor.path("Tank.tla"), TANK.replace("<= Size", "<= Volume"));
  await changed(2);
  await count(1);
  await editor.until(() => errors(editor, "Tank.tla").length > 0);
  assert.deepEqual(errors(editor, "Tank.tla"), ["unknown-name 6 Volume"]);
  assert.match(editor.diagnostics("Plant.tla")[0].message, /^in Tank.tla, line 6: `Volume` is not defined/);
  rmSync(editor.path("Tank.tla"));
  await changed(3);
  await editor.until(() => errors(editor, "Plant.tla").includes("module-not-found 5 Tank"));
  assert.deepEqual(editor.diagnostics("Tank.tla"), []);
  writeFileSync(editor.path("Tank.tla"), TANK);
  await editor.notify("textDocument/didSave", editor.about("Plant.tla"));
  await count(0);
});

test("lint warnings show, and what another module uses is not unused", async (t) => {
  const editor = await editorOf(t, PROJECT);
  const [unused, ...rest] = await editor.type("Plant.tla", PLANT.replace("Low ==", "Spare == 7\nLow =="));
  assert.deepEqual([unused.code, unused.severity, unused.tags, rest], ["unused-definition", 2, [1], []]);
  await editor.type("User.tla", module("User", "EXTENDS Plant\nASSUME Spare = 7"));
  await editor.until(() => editor.diagnostics("Plant.tla").length === 0);
});

test("a large spec is linted after its errors are sent, and its warnings stay meanwhile", async (t) => {
  const editor = await editorOf(t, PROJECT);
  const large = PLANT.replace("Low ==", `Spare == 7\n${"\\* filler\n".repeat(4000)}Low ==`);
  await editor.type("Plant.tla", large);
  assert.equal((await editor.until(() => editor.diagnostics("Plant.tla")[0])).code, "unused-definition");
  const [moved] = await editor.type("Plant.tla", large.replace("Init ==", "\n\nInit =="));
  assert.equal(editor.slice("Plant.tla", moved.range), "Spare");
  await editor.type("Plant.tla", large.replace("left < 2", "left < Spare"));
  await editor.until(() => editor.diagnostics("Plant.tla").length === 0);
});

test("hover shows the definition, the type and the comment", async (t) => {
  const editor = await editorOf(t, PROJECT, { open: ["Plant.tla"] });
  const hover = async (name, context) => (await editor.ask("hover", name, context)).contents.value;
  const pour = await hover("Plant.tla", "L!Po¦ur");
  assert.match(pour, /^```tla\nPour\(n\) == .*\n.*level \+ n\n```\n\n```text\ntype: \(Int\) => Bool\n```/);
  assert.ok(pour.endsWith(String.raw`Adds \*some\* water, see \[this\](there).`));
  assert.match(await hover("Plant.tla", "Low == ¦left"), /type: Int/);
  assert.match(await hover("Plant.cfg", "INVARIANT ¦Low"), /Low == left < 2[^]*type: Bool/);
  assert.match(await hover("Plant.tla", "¦UNCHANGED"), /UNCHANGED/);
  await editor.type("Plant.tla", PLANT.replace("Low == left < 2", 'Low == "```" /\\ (L!Pour(1'));
  assert.match(await hover("Plant.tla", "(L!¦Pour"), /Pour\(n\) ==/);
  assert.match(await hover("Plant.tla", "¦Low"), /^````tla\n/);
});

test("definitions are found in other modules, in built-in ones, and from configurations and algorithms", async (t) => {
  const editor = await editorOf(t, { ...PROJECT, "Relay.tla": RELAY });
  const definition = async (name, context) => place(editor, await editor.ask("definition", name, context));
  assert.equal(await definition("Plant.tla", "R!¦Pour"), "Tank.tla:6 Pour");
  assert.equal(await definition("Plant.tla", "WITH ¦level"), "Tank.tla:4 level");
  assert.equal(await definition("Plant.tla", "<- ¦right"), "Plant.tla:4 right");
  assert.equal(await definition("Plant.tla", "INSTANCE ¦Tank"), "Tank.tla:1 Tank");
  assert.equal(await definition("Plant.cfg", "NEXT ¦Next"), "Plant.tla:8 Next");
  assert.equal(await definition("Relay.tla", "goto ¦Run"), "Relay.tla:7 Run");
  assert.equal(await definition("Relay.tla", "Near == ¦baton"), "Relay.tla:4 baton");
  assert.equal(await editor.ask("definition", "Plant.tla", "¦UNCHANGED"), null);
  const less = await editor.ask("definition", "Plant.tla", "left ¦< 2");
  assert.match(place(editor, less), /^Naturals.tla:\d+ <$/);
  const another = await editorOf(t, {});
  assert.deepEqual(await another.type(less.uri), []);
});

test("references cross modules, instances, configurations and algorithms", async (t) => {
  const editor = await editorOf(t, { ...PROJECT, "Relay.tla": RELAY });
  const pours = ["Plant.tla:8 Pour", "Plant.tla:9 Pour"];
  assert.deepEqual(await references(editor, "Tank.tla", "¦Pour"), [...pours, "Tank.tla:6 Pour"]);
  assert.deepEqual(await references(editor, "Tank.tla", "Pour¦(", false), pours);
  const implicit = ["Plant.tla:5 Tank", "Plant.tla:6 Tank"];
  assert.deepEqual(await references(editor, "Plant.cfg", "¦Size"), [
    "Plant.cfg:3 Size",
    "Plant.tla:3 Size",
    ...implicit,
  ]);
  assert.deepEqual(await references(editor, "Tank.tla", "<= ¦Size", false), [...implicit, "Tank.tla:6 Size"]);
  assert.deepEqual((await references(editor, "Tank.tla", "¦level")).slice(0, 2), [
    "Plant.tla:5 level",
    "Plant.tla:6 level",
  ]);
  const batons = [4, 7, 7, 8, 11].map((line) => `Relay.tla:${line} baton`);
  assert.deepEqual(await references(editor, "Relay.tla", "Near == ¦baton"), batons);
  await editor.type("Relay.tla", RELAY.replace("end if;", "end"));
  assert.deepEqual(await references(editor, "Relay.tla", "Near == ¦baton"), batons);
});

test("a module of the library is found, and so are its users", async (t) => {
  const files = { "lib/Tank.tla": TANK, "a/Plant.tla": PLANT, "b/Tank.tla": TANK, "b/Plant.tla": PLANT };
  const editor = await editorOf(t, files, { args: ["--library", "a/../lib"] });
  assert.deepEqual(await editor.type("a/Plant.tla"), []);
  const found = await editor.ask("references", "lib/Tank.tla", "¦Pour", { context: { includeDeclaration: true } });
  assert.deepEqual(
    found.map(({ uri }) => basename(dirname(uri))),
    ["a", "a", "lib"],
  );
});

test("after renaming, a check finds what it did before", async (t) => {
  const editor = await editorOf(t, PROJECT, { open: ["Plant.tla"] });
  const before = (await check(editor, "Plant.tla")).match(/state \d+ \(\d+ states/)[0];
  assert.equal(editor.slice("Plant.tla", await editor.ask("prepareRename", "Plant.tla", "L!Po¦ur")), "Pour");
  await rename(editor, "Plant.tla", "L!¦Pour", "AddWater");
  await rename(editor, "Plant.cfg", "¦Size", "Capacity");
  await rename(editor, "Plant.tla", "¦Next", "Step");
  await rename(editor, "Tank.tla", "¦level", "l");
  assert.ok(editor.text("Tank.tla").includes("AddWater(n) == /\\ l + n <= Size\n               /\\ l' = l + n"));
  assert.ok(editor.text("Plant.tla").includes("L == INSTANCE Tank WITH Size <- Capacity, l <- left"));
  assert.match(editor.text("Plant.cfg"), /NEXT Step\nCONSTANT Capacity = 4/);
  assert.ok((await check(editor, "Plant.tla")).includes(before));
  assert.equal(readFileSync(editor.path("Tank.tla"), "utf8"), TANK);
});

test("a renaming that might change the meaning is refused, with the reason", async (t) => {
  const editor = await editorOf(t, PROJECT);
  const refused = (context, newName, reason) => assert.rejects(rename(editor, "Plant.tla", context, newName), reason);
  await refused("¦left", "right", /cannot become `right`/);
  await refused("¦left", "Nat", /cannot become `Nat`/);
  await refused("¦left", "EXCEPT", /reserved/);
  await refused("¦left", "a-b", /no name/);
  await assert.rejects(editor.ask("prepareRename", "Plant.tla", "left ¦< 2"), /standard module Naturals/);
  await assert.rejects(editor.ask("prepareRename", "Plant.tla", "¦EXTENDS"), /no name here/);
  await editor.type("Plant.tla", PLANT.replace("left < 2", "(left <"));
  await refused("¦left", "west", /first correct Plant.tla:1\d/);
});

test("completion works in half-typed text", async (t) => {
  const editor = await editorOf(t, PROJECT);
  const labels = async (name, text, context) => {
    await editor.type(name, text);
    return (await editor.ask("completion", name, context)).map(({ label }) => label);
  };
  assert.deepEqual(await labels("Plant.tla", PLANT.replace("left < 2", "/\\ R!"), "/\\ R!¦"), ["Nat", "Pour"]);
  const inScope = await labels("Plant.tla", PLANT.replace("left < 2", "\\A item \\in {1} : it"), ": it¦");
  assert.ok(inScope[0] === "item" && inScope.includes("left") && inScope.includes("CHOOSE"));
  assert.ok((await labels("New.tla", "---- MODULE New ----\nEXTENDS Seq", "Seq¦")).includes("Sequences"));
  assert.ok((await labels("Plant.cfg", "INVARIANT L", " L¦")).includes("Low"));
  const inAlgorithm = await labels("Relay.tla", RELAY.replace("baton + self;", "ba"), ":= ba¦");
  assert.ok(inAlgorithm.includes("baton") && inAlgorithm.includes("await"));
});

// Limit: Results of a search for a symbol
test("symbols of a document and of the workspace", async (t) => {
  const many = module("Many", Array.from({ length: 1100 }, (_, n) => `Zz${n} == ${n}`).join("\n"));
  const editor = await editorOf(t, { ...PROJECT, "deep/er/Relay.tla": RELAY, "Many.tla": many, ".git/Tank.tla": TANK });
  const show = ({ name, detail, children }) => (detail ?? name) + (children ? `{${children.map(show).join(" ")}}` : "");
  const outline = async (name) => (await editor.request("textDocument/documentSymbol", editor.about(name))).map(show);
  assert.deepEqual(await outline("deep/er/Relay.tla"), ["Relay{baton Runner{Run Again} Near}"]);
  await editor.type("Tank.tla", TANK.replace("====", "Broken == (1 +\nLast(a, b) == a"));
  assert.deepEqual(await outline("Tank.tla"), ["Tank{Size level Pour(n) Broken Last(a, b)}"]);
  const search = async (query) =>
    (await editor.request("workspace/symbol", { query })).map(({ location }) => place(editor, location));
  assert.deepEqual(await search("run"), ["Relay.tla:7 Run", "Relay.tla:5 Runner"]);
  assert.deepEqual(await search("pr"), ["Tank.tla:6 Pour"]);
  assert.deepEqual(await search("Broken"), ["Tank.tla:8 Broken"]);
  assert.equal((await search("zz")).length, 1000);
});

test("semantic tokens tell the kinds of names apart", async (t) => {
  const editor = await editorOf(t, { ...PROJECT, "Relay.tla": RELAY });
  const has = async (name, expected) => {
    const found = await tokens(editor, name);
    assert.deepEqual(
      expected.filter((token) => !found.includes(token)),
      [],
    );
  };
  await editor.type("Tank.tla", TANK.replace("====", '(* two\nlines *) F == [size |-> "s"].size \\in Nat /\\ (level'));
  await has("Tank.tla", ["variable.declaration.readonly Size", "variable level", "function.declaration Pour"]);
  await has("Tank.tla", ["parameter n", "operator /\\", "keyword EXTENDS", "comment (* two", "comment lines *)"]);
  await has("Tank.tla", ["property size", 'string "s"', "function.defaultLibrary Nat"]);
  await has("Relay.tla", ["keyword --algorithm", "keyword goto", "label Run", "variable baton", "number 3"]);
  await editor.type("Plant.cfg", CONFIG.replace("4", "{big}"));
  await has("Plant.cfg", ["keyword INVARIANT", "function Low", "enumMember big"]);
});

test("a quick fix removes its diagnostic", async (t) => {
  const editor = await editorOf(t, PROJECT, { open: Object.keys(PROJECT) });
  for (const [name, right, wrong, code, shownIn = name] of [
    ["Plant.tla", "Low ==", "Low =", "single-equals"],
    ["Plant.tla", "left = 0 /\\", "left = 0 &&", "foreign-syntax"],
    ["Plant.tla", "R!Pour", "R!Puor", "unknown-name"],
    ["Plant.tla", "====\n", "", "missing-module-end"],
    ["Tank.tla", "EXTENDS Naturals\n", "", "missing-extends"],
    ["Plant.cfg", "INVARIANT", "PROPERTY", "property-is-state-predicate", "Plant.tla"],
  ]) {
    await editor.type(name, PROJECT[name].replace(right, wrong));
    const { range } = await editor.until(() => editor.diagnostics(shownIn).find((it) => it.code === code));
    const [fix] = await actions(editor, shownIn, range);
    assert.equal(fix.diagnostics[0].code, code);
    await editor.apply(fix.edit);
    assert.equal(editor.text(name), PROJECT[name]);
    await editor.until(() => editor.diagnostics(shownIn).length === 0);
  }
});

test("what only a check finds has a quick fix too", async (t) => {
  const spec = module("Row", "VARIABLE row\nInit == row = <<0, 0>>\nNext == row'[1] = 1");
  const editor = await editorOf(t, { "Row.tla": spec, "Row.cfg": "INIT Init NEXT Next" }, { open: ["Row.tla"] });
  assert.match(await check(editor, "Row.tla"), /^Row.tla: error: .*leaves the rest/);
  const { range, relatedInformation } = editor.diagnostics("Row.tla").find((it) => it.code === "partial-assignment");
  assert.equal(relatedInformation[0].message, "1. Init: row = <<0, 0>>");
  const fix = (await actions(editor, "Row.tla", range)).find(({ title }) => title.includes("EXCEPT"));
  await editor.apply(fix.edit);
  assert.match(await check(editor, "Row.tla"), /^Row.tla: holds/);
});

test("the lens checks the buffers, and marks the violated formula with its trace", async (t) => {
  const editor = await editorOf(t, PROJECT, { open: ["Plant.tla"] });
  assert.equal(await lens(editor, "Tank.tla"), undefined);
  assert.equal((await lens(editor, "Plant.cfg")).title, "Check Plant.tla");
  assert.match(await check(editor, "Plant.tla"), /^Plant.tla: violated: invariant Low is false in state 3 \(/);
  await editor.until(() => editor.heard.at(-1).method === "workspace/codeLens/refresh");
  assert.equal((await lens(editor, "Plant.tla")).title, "Check again (violated)");
  const [{ code, range, relatedInformation }] = editor.diagnostics("Plant.tla");
  assert.deepEqual([code, range.start.line + 1], ["violated", 10]);
  const trace = relatedInformation.map(({ message }) => message);
  assert.deepEqual(trace, ["1. Init: left = 0, right = 0", "2. Next: left = 1", "3. Next: left = 2"]);

  assert.deepEqual(await editor.type("Plant.tla", PLANT.replace("< 2", "< 5")), []);
  assert.equal((await lens(editor, "Plant.tla")).title, "Check Plant.tla");
  assert.match(await check(editor, "Plant.cfg"), /^Plant.tla: holds: Low; for Size = 4 \(15 states/);
  await editor.type("Big.cfg", CONFIG.replace("4", "5"));
  assert.match(await check(editor, "Big.cfg"), /violated/);
  const [action] = await actions(editor, "Plant.tla", range, ["source"]);
  assert.deepEqual(action.command, await lens(editor, "Plant.tla"));
});

test("lenses check proofs, and the results stay on their lines until an edit", async (t) => {
  const text = module(
    "Sums",
    String.raw`EXTENDS Naturals, TLAPS
VARIABLE x
LEMMA Grows == \A n \in Nat : n + 1 > n OBVIOUS
THEOREM Stays == x = 0 => [](x = 0)
<1>1. x = 0 => x' = 0 OMITTED
<1> QED BY PTL
THEOREM Unproved == TRUE`,
  );
  const editor = await editorOf(t, { "Sums.tla": text }, { open: ["Sums.tla"] });
  const lenses = () => editor.request("textDocument/codeLens", editor.about("Sums.tla"));
  const titles = async () => (await lenses()).map(({ range, command }) => `${range.start.line + 1} ${command.title}`);
  const marks = () => editor.diagnostics("Sums.tla").filter(({ code }) => code.startsWith("step-"));
  const prove = async (index) => {
    const { command } = (await lenses())[index];
    editor.heard.length = 0;
    await editor.request("workspace/executeCommand", command);
    return (await heard(editor, "window/showMessage")).message;
  };
  const fresh = ["1 Check all proofs", "4 Check the proof", "5 Check the proof"];
  assert.deepEqual(await titles(), fresh);
  assert.equal(await prove(1), "Sums.tla: holds: 1 theorem proved");
  assert.deepEqual(await titles(), fresh.with(1, "4 Check again (proved)"));
  assert.match(await prove(0), /^Sums.tla: violated: /);
  assert.equal((await titles())[2], "5 Check again (failed)");
  const found = marks().map(({ code, range }) => `${code} ${range.start.line + 1}`);
  assert.deepEqual(found, ["step-omitted 6", "step-failed 7", "step-omitted 8"]);

  await editor.type("Sums.tla", text.replace("n + 1", "n + 2"));
  assert.deepEqual([marks(), await titles()], [[], fresh]);
  const bad = { command: "ravel.checkProofs", arguments: [editor.uri("Sums.tla"), -1] };
  await assert.rejects(editor.request("workspace/executeCommand", bad), { code: -32602 });
});

// Limit: The trace in a diagnostic
test("of a long trace the end is shown, and long values are cut", async (t) => {
  const spec = ENDLESS["Up.tla"].replace(
    "====",
    "Low == n < 300\nShown == [n |-> n, all |-> [i \\in 1..n |-> i]]\n====",
  );
  const files = { "Up.tla": spec, "Up.cfg": "INIT Init NEXT Next INVARIANT Low ALIAS Shown" };
  const editor = await editorOf(t, files, { open: ["Up.tla"] });
  await check(editor, "Up.tla");
  const trace = editor.diagnostics("Up.tla")[0].relatedInformation.map(({ message }) => message);
  assert.deepEqual([trace.length, trace[0]], [201, "101 states left out"]);
  assert.match(trace.at(-1), /^301\. Next: .*all = <<1, 2, [^]{492}\.\.\./);
});

test("a long check shows progress, blocks nothing, and can be stopped", async (t) => {
  const editor = await editorOf(t, ENDLESS, { open: ["Up.tla"] });
  await click(editor, "Up.tla");
  const { token, value } = await progress(editor, "begin");
  assert.deepEqual(value, { kind: "begin", title: "Checking Up.tla", cancellable: true });
  assert.match((await progress(editor, "report")).value.message, /state/);
  assert.ok(await editor.ask("hover", "Up.tla", "¦Next"));
  await editor.notify("window/workDoneProgress/cancel", { token });
  await progress(editor, "end");
  assert.match((await heard(editor, "window/showMessage")).message, /unknown: the check was interrupted/);

  await click(editor, "Up.tla");
  assert.equal((await lens(editor, "Up.tla")).title, "Stop the check");
  assert.match(await check(editor, "Up.tla"), /interrupted/);
  // The server shuts down with this one running.
  await click(editor, "Up.tla");
});

// Limit: A check from the code lens
test("a check has a time limit, and may not run commands", async (t) => {
  const shell = module("Shell", 'EXTENDS IOUtils\nASSUME IOExec(<<"touch", "made">>).exitValue = 0');
  const editor = await editorOf(t, ENDLESS, { args: ["--timeout", "1"] });
  assert.match(await check(editor, "Up.tla"), /unknown: the time limit/);
  const patient = await editorOf(t, { "Shell.tla": shell, "Shell.cfg": "" });
  assert.match(await check(patient, "Shell.tla"), /error/);
  assert.ok(patient.diagnostics("Shell.tla").some(({ code }) => code === "not-allowed"));
  assert.ok(!existsSync(patient.path("made")));
});

test("positions count UTF-16 units, however the file is saved and wherever it is", async (t) => {
  const body = '(* 𝒳é *)\tVARIABLE x\nF == <<"😀😀", x, "∈">>\t= <<x>>';
  const name = "my specs/déjà #1 100%/Wide.tla";
  for (const [mark, ending] of [
    ["", "\n"],
    ["\uFEFF", "\r\n"],
    ["", "\r"],
  ]) {
    const text = mark + module("Wide", body).replaceAll("\n", ending);
    const user = `\uFEFF${module("User", 'EXTENDS Wide G == <<"😀", x>>').replace("\n", " ")}`;
    const editor = await editorOf(t, { [name]: "", [join(dirname(name), "User.tla")]: user });
    await editor.type(name, text.replace("<<x>>", "<<typo>>"));
    assert.deepEqual(errors(editor, name), ["unknown-name 3 typo"]);
    await editor.type(name, text);
    assert.equal(place(editor, await editor.ask("definition", name, "MODULE ¦Wide")), "Wide.tla:1 Wide");
    const all = ["User.tla:1 x", "Wide.tla:2 x", "Wide.tla:3 x", "Wide.tla:3 x"];
    assert.deepEqual(await references(editor, name, '", ¦x'), all);
    const found = await tokens(editor, name);
    assert.ok(["comment (* 𝒳é *)", 'string "😀😀"', 'string "∈"'].every((token) => found.includes(token)));
    await rename(editor, name, "<<¦x>>", "wide");
    assert.equal(editor.text(name), text.replaceAll("x", "wide"));
    if (ending !== "\r") {
      const [{ range }] = await editor.type(name, text.replace("<<x>>", "1 + 1"));
      await editor.apply((await actions(editor, name, range))[0].edit);
      assert.ok(editor.text(name).includes(`----${ending}EXTENDS Naturals${ending}`));
    }
  }
});

test("an extension may be in capitals, and a module on disk in UTF-16", async (t) => {
  const base = Buffer.from(`\uFEFF${module("Base", "VARIABLE x")}`, "utf16le");
  const top = module("Top", "EXTENDS Base\nInit == x = 0\nNext == x' = x");
  const editor = await editorOf(t, { "Base.TLA": base, "Top.TLA": top, "Top.CFG": "INIT Init\nNEXT Next" });
  await editor.type("Top.TLA");
  assert.deepEqual(errors(editor, "Top.TLA"), []);
  assert.ok((await editor.ask("definition", "Top.TLA", "== ¦x = 0")).uri.endsWith("/Base.TLA"));
  assert.match((await editor.type("Top.CFG", "INIT Init\nNEXT Nxt"))[0].message, /Nxt/);
});

test("an editor that can do little gets plain answers", async (t) => {
  const editor = await editorOf(t, PROJECT, { capabilities: {} });
  const { contents } = await editor.ask("hover", "Tank.tla", "¦Pour");
  assert.ok(contents.kind === "plaintext" && contents.value.endsWith("Adds *some* water, see [this](there)."));
  const symbols = await editor.request("textDocument/documentSymbol", editor.about("Tank.tla"));
  assert.deepEqual([symbols[3].containerName, place(editor, symbols[3].location)], ["Tank", "Tank.tla:6 Pour"]);
  await rename(editor, "Plant.tla", "¦Low", "Safe");
  assert.match(await check(editor, "Plant.tla"), /invariant Safe is false/);
  assert.deepEqual(
    editor.heard.filter(({ method }) => !method.endsWith("Message")),
    [],
  );
});

test("every request is answered at every stage of typing", async (t) => {
  const editor = await editorOf(t, PROJECT);
  for (const [name, text] of Object.entries({ "Plant.tla": PLANT, "Relay.tla": RELAY, "Plant.cfg": CONFIG })) {
    for (let length = 0; length < text.length; length += 7) {
      for (const cut of [text.slice(0, length), text.slice(0, length) + text.slice(length + 9)]) {
        await editor.type(name, cut);
        const position = positionAt(cut, length);
        const params = { ...editor.about(name), position, context: { includeDeclaration: true }, newName: "z" };
        for (const method of ["hover", "definition", "references", "completion", "documentSymbol", "codeLens"]) {
          await editor.request(`textDocument/${method}`, params);
        }
        await editor.request("textDocument/rename", params).catch(({ code }) => assert.equal(code, -32803));
        await actions(editor, name, { start: { line: 0, character: 0 }, end: position });
        await tokens(editor, name);
      }
    }
    await editor.type(name, text);
  }
});

test("bad requests get errors, and the server goes on", async (t) => {
  const editor = await editorOf(t, PROJECT);
  await assert.rejects(editor.request("textDocument/nothing", {}), { code: -32601 });
  await assert.rejects(editor.request("textDocument/hover", { position: "here" }), { code: -32602 });
  await assert.rejects(editor.request("workspace/executeCommand", { command: "ravel.check" }), { code: -32602 });
  mkdirSync(editor.path("Folder.tla"));
  const far = { line: 2 ** 32 - 1, character: 2 ** 32 - 1 };
  for (const uri of [editor.uri("Plant.tla"), editor.uri("Missing.tla"), editor.uri("Folder.tla"), "untitled:1", ""]) {
    assert.equal(await editor.request("textDocument/hover", { textDocument: { uri }, position: far }), null);
  }
  await editor.notify("textDocument/didChange", { textDocument: 5 });
  const textDocument = { uri: editor.uri("Tank.tla"), languageId: "tla", version: 0, text: "half a pair: \uD83D" };
  await editor.notify("textDocument/didOpen", { textDocument });
  await editor.type("Deep.tla", module("Deep", `F == ${"(".repeat(50_000)}`));
  assert.match(errors(editor, "Deep.tla")[0], /^too-deeply-nested/);
  await editor.type("Long.tla", module("Long", `CONSTANT c\nF == {${'c, "é", '.repeat(20_000)}c}`));
  const found = await editor.ask("references", "Long.tla", "{¦c", { context: { includeDeclaration: false } });
  assert.equal(found.length, 20_001);
  assert.equal(editor.heard.filter(({ method }) => method === "window/logMessage").length, 2);
});

test("the server ends with its editor, and refuses a library that is not there", async () => {
  const editor = new Editor(folderOf({}));
  await assert.rejects(editor.request("workspace/symbol", { query: "" }), { code: -32002 });
  editor.server.stdin.end();
  assert.equal((await editor.exited)[0], 1);
  const misled = new Editor(folderOf({}), ["--library", "nowhere"]);
  assert.equal((await misled.exited)[0], 2);
});
