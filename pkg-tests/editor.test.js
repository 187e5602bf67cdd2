// <ravel-editor>, by keyboard and mouse, under the strict content security policy.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, before, beforeEach, test } from "node:test";
import { fileURLToPath } from "node:url";
import { open, serve } from "./chromium.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const HEADER = "---- MODULE M ----\n";
let page, problems;

before(async () => {
  const routes = {
    "/": '<!doctype html><html lang="en"><title>Editor</title><script type="module" src="ui.js"></script><main></main>',
    "/axe.js": readFileSync(join(root, "node_modules/axe-core/axe.min.js")),
  };
  const { origin } = await serve({ root: join(root, "wasm/npm/dist"), policy: true, routes });
  ({ page, problems } = await open(origin + "/"));
  page.setDefaultTimeout(15_000);
  await page.evaluate(async () => (window.ravel = new (await import("./browser.js")).Ravel()));
});
beforeEach(() => page.setViewportSize({ width: 800, height: 600 }));
afterEach(() => assert.deepEqual(problems.splice(0), []));

/** A new editor, whose host stores each edit and hands it back. */
function mount(files, properties = {}, withEngine = false) {
  return page.evaluate(
    ([files, properties, withEngine]) => {
      const editor = (window.editor = document.createElement("ravel-editor"));
      const spec = Object.keys(files)[0];
      Object.assign(
        editor,
        { project: { spec, files }, file: spec, ravel: withEngine ? window.ravel : null },
        properties,
      );
      window.events = [];
      window.echo = true;
      for (const type of ["ravel-edit", "ravel-run", "ravel-open"]) {
        editor.addEventListener(type, ({ detail }) => window.events.push({ type, ...detail }));
      }
      editor.addEventListener("ravel-edit", ({ detail: { file, text } }) => {
        if (window.echo) editor.project = { spec, files: { ...editor.project.files, [file]: text } };
      });
      document
        .querySelector("main")
        .replaceChildren(editor, Object.assign(document.createElement("button"), { textContent: "After" }));
    },
    [files, properties, withEngine],
  );
}

function at(line, column, end_line = line, end_column = column, file = "M.tla") {
  return { file, line, column, end_line, end_column, source: "" };
}
const set = (properties) => page.evaluate((given) => void Object.assign(window.editor, given), properties);
const reveal = (location) => page.evaluate((given) => window.editor.reveal(given), location);
const events = (type) => page.evaluate((type) => window.events.filter((event) => event.type === type), type);
const texts = (selector) => page.locator(selector).allTextContents();
const shown = async () => (await texts(".cm-line")).join("\n");
const problem = (location, more) => ({
  severity: "error",
  code: "c",
  message: "m",
  hint: null,
  notes: [],
  ...location,
  ...more,
});

/** Types `input`, in which a key such as `«Tab»` is pressed. */
async function type(input) {
  for (const [index, part] of input.split(/«(.*?)»/).entries()) await page.keyboard[index % 2 ? "press" : "type"](part);
}

/** The body of a module after typing at its `¦`. */
async function typed(body, input, withEngine = false) {
  await mount({ "M.tla": HEADER + body.replace("¦", "") }, {}, withEngine);
  const lines = body.slice(0, body.indexOf("¦")).split("\n");
  await reveal(at(lines.length + 1, [...lines.at(-1)].length + 1));
  await type(input);
  return (await shown()).slice(HEADER.length);
}

async function typesAs(cases) {
  for (const [body, input, expected] of cases) assert.equal(await typed(body, input), expected);
}

test("TLA+ is coloured", async () => {
  const lines = [
    "Before IF",
    "---- MODULE M ----",
    "(* a (* IF *) THEN *) Op(a) == \\hFF + \\b10 + \\o7 + 1.5",
    'Go ≜ x\' ∈ {"a\\"(*"} \\cup S /\\ WF_v(A) \\* ELSE',
    "THEOREM TRUE <1>a. QED",
    "====",
    "After IF",
  ];
  await mount({ "M.tla": lines.join("\n") });
  assert.deepEqual(await texts(".t-comment"), ["Before IF", "(* a (* IF *) THEN *)", "\\* ELSE", "After IF"]);
  assert.deepEqual(await texts(".t-definition"), ["M", "Op", "Go"]);
  assert.deepEqual(await texts(".t-number"), ["\\hFF", "\\b10", "\\o7", "1.5"]);
  assert.deepEqual(await texts(".t-string"), ['"a\\"(*"']);
  assert.deepEqual(await texts(".t-keyword"), ["MODULE", "WF_", "THEOREM", "QED"]);
  assert.deepEqual(await texts(".t-operator"), ["==", "+", "+", "+", "≜", "'", "∈", "\\cup", "/\\"]);
  assert.deepEqual(await texts(".t-primed, .t-label"), ["x", "<1>a."]);
});

test("PlusCal is coloured inside its comment, and so is a configuration", async () => {
  const pascal =
    "(* if so\n--algorithm A\nbegin L: with y \\in {z : z \\in S} do goto L; end with;\nend algorithm while *) IF";
  await mount({ "M.tla": HEADER + pascal });
  assert.equal((await texts(".t-statement")).join(" "), "--algorithm begin with do goto end with end algorithm");
  assert.deepEqual(await texts(".t-label"), ["L", "L"]);
  assert.deepEqual(await texts(".t-comment"), ["(* if so", "while *)"]);

  await mount({
    "M.tla": HEADER + "(* --fair algorithm A { variable s = {z : z \\in S}; { L: skip (* if *) } } if *) if",
  });
  assert.equal((await texts(".t-statement")).join(" "), "--fair algorithm variable skip");
  assert.deepEqual(await texts(".t-label"), ["L"]);
  assert.deepEqual(await texts(".t-comment"), ["(* ", "(* if *)", "if *)"]);

  await mount({ "M.cfg": "CONSTANT N = 3 \\* INIT\nINVARIANT Safe" });
  assert.deepEqual(await texts(".t-keyword, .t-definition"), ["CONSTANT", "N", "INVARIANT"]);
});

test("the translation folds, and a step inside it unfolds it", async () => {
  await mount({ "M.tla": HEADER + "\\* BEGIN TRANSLATION\nA == 1\nB == 2\n\\* END TRANSLATION" });
  await page.getByTitle("Hide the translation").click();
  assert.equal(await shown(), HEADER + "\\* BEGIN TRANSLATION2 lines\n\\* END TRANSLATION");
  await set({ highlight: at(4, 1, 4, 7) });
  assert.deepEqual(await texts(".lit"), ["B == 2"]);
});

test("Enter keeps to the innermost open list", () =>
  typesAs([
    ["A == /\\ x¦", "\n/\\ y", "A == /\\ x\n     /\\ y"],
    ["A == \\/ /\\ x¦", "\n/\\ y\n\\/ z", "A == \\/ /\\ x\n        /\\ y\n     \\/ z"],
    ["A == /\\ f(\\/ x¦", "\n\\/ y)\n/\\ z", "A == /\\ f(\\/ x\n          \\/ y)\n     /\\ z"],
    ["A == ∧ x¦", "\n∧ y", "A == ∧ x\n     ∧ y"],
    ["A == x /\\ y¦", "\nB", "A == x /\\ y\nB"],
    ["A == /\\ x¦", "\n\nB", "A == /\\ x\n\nB"],
    ["A == /\\ x\n\n¦", "/\\ y", "A == /\\ x\n\n     /\\ y"],
    ["A == /\\ x¦ /\\ y", "\n", "A == /\\ x\n     /\\ y"],
    ["A == /\\ x¦ + y", "\n", "A == /\\ x\n        + y"],
    ["A == /\\ x\n  ¦   /\\ y", "\n", "A == /\\ x\n\n     /\\ y"],
    ["A ==\n\t/\\ x \\* why¦", "\n/\\", "A ==\n\t/\\ x \\* why\n        /\\"],
  ]));

test("Enter indents after an opener, and closing words go back", () =>
  typesAs([
    ["A ==¦", "\nx", "A ==\n    x"],
    ["A == /\\ \\E x, y \\in S :¦", "\nP\n/\\ Q", "A == /\\ \\E x, y \\in S :\n            P\n     /\\ Q"],
    ["A ==\n  IF c THEN¦", "\na\nELSE\nb", "A ==\n  IF c THEN\n      a\n  ELSE\n      b"],
    ["A == LET a == 1¦", "\nb == 2\nIN b", "A == LET a == 1\n         b == 2\n     IN b"],
    ["A == /\\ x = {¦}", "\n1", "A == /\\ x = {\n            1\n        }"],
    [
      "(* --algorithm A\nbegin¦",
      "\nL: if x then\norder := 1;\nelse\nskip;\nend if;\nskip;",
      "(* --algorithm A\nbegin\n    L: if x then\n           order := 1;\n       else\n           skip;\n       end if;\n       skip;",
    ],
    [
      "(* --algorithm A {\n  {¦",
      "\nif (x) {\ns := {1};\n} else {\nskip;\n}\n}",
      "(* --algorithm A {\n  {\n      if (x) {\n          s := {1};\n      } else {\n          skip;\n      }\n  }",
    ],
  ]));

test("a list moves with its first bullet", () => {
  const list = "A¦ == /\\ x\n     \\* why\n     /\\ \\/ y\n        \\/ z\n\nB == 1";
  return typesAs([
    [list, "bc", "Abc == /\\ x\n       \\* why\n       /\\ \\/ y\n          \\/ z\n\nB == 1"],
    [list, "b«Control+z»", list.replace("¦", "")],
    ["Ab¦ == /\\ x\n      /\\ y\n   => z", "«Backspace»", "A == /\\ x\n     /\\ y\n   => z"],
    ["A == ¦/\\ x\n     /\\ y", "\\E i \\in S : ", "A == \\E i \\in S : /\\ x\n                  /\\ y"],
    ["A == ¦/\\ x\n     /\\ y", "\n", "A ==\n    /\\ x\n    /\\ y"],
    ["A == /\\ ¦\\/ x\n        \\/ y\n     /\\ z", "~", "A == /\\ ~\\/ x\n         \\/ y\n     /\\ z"],
    ["A == ¦/\\ x\n       /\\ y", "  ", "A ==   /\\ x\n       /\\ y"],
    ["A == /\\ x\n     ¦/\\ y\n     /\\ z", " ", "A == /\\ x\n      /\\ y\n     /\\ z"],
  ]);
});

test("Tab indents, and Escape then Tab leaves", async () => {
  assert.equal(await typed("A¦", "«Tab»x«Shift+Home»«Escape»«Tab»"), "A   x");
  assert.equal(await page.evaluate(() => document.activeElement.localName), "button");
});

test("comments toggle, brackets match, search finds, and Mod-Enter runs", async () => {
  assert.equal(await typed("A == 1¦", "«Control+/»«Control+Enter»"), "\\* A == 1");
  assert.equal((await events("ravel-run")).length, 1);
  await typed('A == <<1, <<">>">>,\n2>>¦', "");
  assert.deepEqual(await texts(".paired"), ["<<", ">>"]);
  await type("«Control+Shift+\\»~");
  assert.match(await shown(), /A == ~<<1/);
  await typed("¦A == x \\notin S", "«Control+f»\\notin");
  assert.equal((await texts(".cm-searchMatch")).join(""), "\\notin");
});

test("diagnostics count code points, whatever the line endings", async () => {
  const text = '\uFEFF---- MODULE M ----\r\nA == "😀😀" = bad\r\n====';
  const message = "<img src=x> `bad` is unknown";
  const diagnostics = [
    problem(at(2, 13, 2, 16), { message, hint: "define it", code: "unknown-name" }),
    problem(at(1, 6, 1, 12), { severity: "warning" }),
    problem(at(2, 1, 2, 2, "Other.tla")),
    problem({}),
  ];
  await mount({ "M.tla": text }, { diagnostics });
  assert.deepEqual([await texts(".cm-lintRange-warning"), await texts(".cm-lintRange-error")], [["MODULE"], ["bad"]]);
  assert.equal(await page.locator(".cm-lint-marker").count(), 2);
  await reveal(at(2, 1));
  // An announcement is cleared soon after it is made.
  await page.locator(".cm-announced").evaluate((region) => {
    window.spoken = "";
    new MutationObserver(() => (window.spoken += region.textContent)).observe(region, { childList: true });
  });
  await type("«F8»");
  await page.locator(".problem").waitFor();
  assert.deepEqual(await texts(".problem p"), ["<img src=x> bad is unknown", "Hint: define it", "unknown-name"]);
  assert.match(await page.evaluate(() => window.spoken), /is unknown/);
  assert.deepEqual(await events("ravel-edit"), []);
  await type("1");
  assert.deepEqual(await events("ravel-edit"), [{ type: "ravel-edit", file: "M.tla", text: text.replace("bad", "1") }]);
});

test("places outside the text do no harm", async () => {
  await mount({ "M.tla": HEADER + "A == 1" });
  for (const location of [at(99, 1), at(0, 0), at(2, 99, 1, 1), at(2, 3, 99, 99), at(-1, NaN, 1.5, Infinity)]) {
    const coverage = { actions: [], expressions: [{ location, evaluations: 0 }] };
    await set({ diagnostics: [problem(location)], highlight: location, coverage });
    await reveal(location);
    assert.equal(await page.locator(".cm-lint-marker").count(), 1);
  }
});

test("each file keeps its history and cursor, and the host's changes are no edits", async () => {
  await mount({ "M.tla": "one", "M.cfg": "two" });
  await reveal(at(1, 2));
  await type("1");
  await set({ file: "M.cfg" });
  await type("2");
  await set({ file: "M.tla" });
  await type("3");
  assert.equal(await shown(), "o13ne");
  await set({ file: "M.cfg" });
  await type("«Control+z»");
  assert.equal(await shown(), "two");
  await set({ project: { spec: "M.tla", files: { "M.tla": "new", "M.cfg": "other" } } });
  assert.equal(await shown(), "other");
  await reveal(at(1, 4));
  await set({ file: "M.tla" });
  await type("4");
  const edits = (await events("ravel-edit")).map(({ text }) => text);
  assert.deepEqual(edits, ["o1ne", "2two", "o13ne", "two", "new4"]);
});

test("undo does not empty a file that came after the editor was shown", async () => {
  await mount({}, { file: "M.tla" });
  await set({ project: { spec: "M.tla", files: { "M.tla": "one" } } });
  await reveal(at(1, 1));
  await type("«Control+z»");
  assert.equal(await shown(), "one");
});

test("a late echo does not take back what was typed since", async () => {
  await typed("¦", "");
  const text = await page.evaluate(async () => {
    window.echo = false;
    for (const letter of "ab") {
      document.execCommand("insertText", false, letter);
      await Promise.resolve();
    }
    window.editor.project = { spec: "M.tla", files: { "M.tla": window.events[0].text } };
    return window.events[0].text;
  });
  assert.deepEqual([text, await shown()], [HEADER + "a", HEADER + "ab"]);
});

test("read-only text can be selected but not changed, and Tab leaves it", async () => {
  await mount({ "M.tla": "A == 1" }, { readOnly: true, label: "Spec" });
  await page.getByRole("textbox", { name: "Spec" }).focus();
  await type("x\n«Backspace»«Control+a»");
  assert.equal(await page.evaluate(() => String(window.editor.shadowRoot.getSelection())), "A == 1");
  await type("«Tab»");
  assert.equal(await page.evaluate(() => document.activeElement.localName), "button");
  assert.deepEqual(await events("ravel-edit"), []);
});

test("coverage shows in the margin, follows edits and goes", async () => {
  const spec = `${HEADER}EXTENDS Naturals\nVARIABLE x\nInit == x = 0\nUp ==\n  x < 1200 /\\ x' = x + 1\nDown == /\\ x < 0\n        /\\ x' = 0\nNext == Up \\/ Down\n====`;
  await mount({ "M.tla": spec, "M.cfg": "INIT Init NEXT Next CHECK_DEADLOCK FALSE" });
  const width = async () => (await page.locator(".coverage").boundingBox()).width;
  assert.equal(await width(), 0);
  await page.evaluate(async () => {
    window.editor.coverage = (
      await window.ravel.check({ ...window.editor.project, coverage: true, workers: 1 })
    ).coverage;
  });
  const steps = page.getByTitle("Up takes 1,200 steps and finds 1,200 new states");
  assert.equal(await steps.textContent(), "1.2k");
  const never = await page.locator(".never").evaluateAll((marks) => marks.map(({ title }) => title));
  assert.deepEqual(never, ["Down is never taken", "Never evaluated"]);
  const { y } = await steps.boundingBox();
  await reveal(at(3, 99));
  await type("\n");
  assert.equal((await steps.boundingBox()).y, y + 20);
  await reveal(at(6, 3));
  await type("2");
  assert.equal(await steps.count(), 0);
  await set({ coverage: null });
  assert.equal(await width(), 0);
});

test("the highlight scrolls the editor and not the page", async () => {
  const lines = Array.from({ length: 300 }, (_, index) => `A${index + 2} == 1`);
  await mount({ "M.tla": HEADER + lines.join("\n") });
  assert.equal((await page.locator("ravel-editor").boundingBox()).height, 480);
  await page.evaluate(() => Object.assign(window.editor.style, { height: "900px", marginTop: "400px" }));
  assert.equal((await page.locator(".cm-scroller").boundingBox()).height, 900);
  await set({ highlight: at(200, 3, 201, 4) });
  await page.waitForFunction(() => window.editor.shadowRoot.querySelector(".cm-scroller").scrollTop > 3000);
  await page.locator(".lit").first().waitFor();
  assert.deepEqual(await texts(".lit"), ["A200 == 1", "A201 == 1"]);
  assert.equal(await page.evaluate(() => scrollY), 0);
  await set({ highlight: { ...at(200, 1, 200, 4), source: "what the line once was" } });
  assert.deepEqual(await texts(".lit"), []);
});

const NAMES = `EXTENDS Naturals, FiniteSets
VARIABLES count, counter
\\* Adds <b>one</b>.
Increment(n) == n + 1
`;

test("hover explains a name, and F12 and Mod-click go to its definition", async () => {
  await typed(`${NAMES}A == "😀" = Incre¦ment(Cardinality({}))\n====`, "", true);
  await type("«Control+i»");
  await page.locator(".card").waitFor();
  assert.deepEqual(await texts(".card :is(code, .comment)"), ["Increment(n)", "Adds <b>one</b>."]);
  await type("«F12»");
  await page.locator(".cm-activeLine", { hasText: "n + 1" }).waitFor();

  const line = page.locator(".cm-line", { hasText: "Cardinality" });
  const { x, y } = await line.locator(".t-open").nth(1).boundingBox();
  await page.mouse.move(x - 20, y + 8);
  await page.locator(".card", { hasText: "Cardinality(S)" }).waitFor();
  await page.keyboard.down("Control");
  await page.mouse.click(x - 20, y + 8);
  await page.keyboard.up("Control");
  await page.waitForFunction(() => window.events.length > 0);
  const [{ location, library }] = await events("ravel-open");
  assert.match(location.file, /FiniteSets/);
  assert.match(library, /MODULE FiniteSets/);
});

test("completion offers names and operators, and leaves Enter alone after a whole word", async () => {
  const completed = async (input, offer, keys) => {
    await typed(`${NAMES}A == ¦\n====`, input, true);
    await page
      .locator(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled) li", { hasText: offer })
      .first()
      .waitFor();
    await type(keys);
    return (await shown()).slice((HEADER + NAMES).length, -5);
  };
  assert.equal(await completed("Incr", "Increment(n)", "\n"), "A == Increment");
  assert.equal(await completed("count", "counter", "\n"), "A == count\n");
  assert.equal(await completed("count", "counter", "«ArrowDown»\n"), "A == counter");
  assert.equal(await completed("S \\subsete", "is a subset of", "«Tab»"), "A == S \\subseteq");
  assert.equal(await completed("x \\in", "is an element of", "\n"), "A == x \\in\n    ");
  assert.equal(await completed("IF", "THEN a", "«ArrowDown»«Tab»p«Tab»q«Tab»r"), "A == IF p THEN q ELSE r");
});

test("at 320 px a tooltip stays in the window, and both themes pass axe", async () => {
  await page.setViewportSize({ width: 320, height: 400 });
  const diagnostics = [problem(at(2, 6, 2, 7), { message: "long ".repeat(30), hint: "a hint" })];
  await mount({ "M.tla": `${HEADER}A == x + 1 \\* ${"wide ".repeat(30)}` }, { diagnostics, highlight: at(2, 1, 2, 5) });
  await reveal(at(1, 1));
  await type("«F8»");
  await page.waitForFunction(
    () => window.editor.shadowRoot.querySelector(".cm-tooltip")?.getBoundingClientRect().top > 0,
  );
  const { x, width } = await page.locator(".cm-tooltip").boundingBox();
  assert.ok(x >= 0 && x + width <= 320);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
  await page.addScriptTag({ url: "axe.js" });
  for (const scheme of ["dark", "light"]) {
    const violations = await page.evaluate(async (scheme) => {
      document.documentElement.style.colorScheme = scheme;
      return (await window.axe.run(window.editor)).violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
    }, scheme);
    assert.deepEqual(violations, []);
  }
});

test("completion stays out of comments and strings", async () => {
  await typed('A == "¦" (* x *) + x \\* x', "");
  await page.evaluate(() => {
    window.asked = [];
    window.editor.ravel = { completions: async ({ cursor }) => (window.asked.push(cursor.column), []) };
  });
  // With a clock of its own, the page runs the list's timers at once.
  await page.clock.install();
  for (const column of [7, 13, 26, 21]) {
    await reveal(at(2, column));
    await type("«Control+Space»");
    await page.clock.runFor(200);
  }
  await page.waitForFunction(() => window.asked.length > 0);
  assert.deepEqual(await page.evaluate(() => window.asked), [21]);
});
