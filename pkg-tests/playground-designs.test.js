// Hardware designs in the playground: opening, editing and keeping them, and their waveforms.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { counter, eventually, hardware, link, stored, visit } from "./playground.js";

const design = (name, text = hardware(name)) => ({ spec: name, files: { [name]: text } });

/** Its one gate is written with a byte that is no UTF-8. The stored samples of format 2 hold it. */
const BUTTONS = Buffer.from(
  "aig 102 100 1 0 1 1\n204\n202\n\xc8\x01\x02i0 left\ni1 right\nl0 both\nb0 pressed\n",
  "latin1",
);

/** Counts down from 0 in eight bits. Two values are reached, and a third is not. */
const DOWN = `1 sort bitvec 1\n2 sort bitvec 8\n3 zero 2\n4 state 2 count\n5 init 2 4 3\n6 constd 2 2\n7 sub 2 4 6\n8 next 2 4 7
9 constd 2 252\n10 eq 1 4 9\n11 bad 10 near\n12 constd 2 1\n13 eq 1 4 12\n14 bad 13 odd
15 constd 2 246\n16 eq 1 4 15\n17 bad 16 far\n`;

/** Its second property fails only after 2^63 steps. */
const FAR = `1 sort bitvec 1\n2 sort bitvec 64\n3 zero 2\n4 state 2 count\n5 init 2 4 3\n6 inc 2 4\n7 next 2 4 6
8 slice 1 4 1 1\n9 bad 8 soon\n10 slice 1 4 63 63\n11 bad 10 late\n`;

const names = (page) => page.getByRole("rowheader").allTextContents();
const properties = (page) => page.getByRole("list", { name: "Properties" }).getByRole("listitem").allTextContents();
const equals = (read, expected) => eventually(async () => assert.deepEqual(await read(), expected));

for (const isolated of [true, false]) {
  describe(isolated ? "isolated" : "not isolated", () => {
    const at = (t, address, options) => visit(t, address, { isolated, ...options });

    test("a text design is dropped, checked and edited, without the views of a spec", async (t) => {
      const { page, status, says, drop, write, button, press } = await at(t, link(counter));
      await status("Violated");
      const text = hardware("digit.btor2");
      await drop({ "Digit.BTOR2": text });
      await says("ravel-verdict", "bad state not_a_digit is reached in step");
      await equals(() => names(page), ["tick", "digit"]);
      await says(".reading", "the failing step");
      await says("#spec-editor .t-keyword", "bitvec");
      assert.deepEqual(await page.getByRole("tab").allTextContents(), ["Digit.BTOR2", "Result"]);
      for (const name of ["Simulate", "Coverage", "Add a file"]) assert.equal(await button(name).count(), 0, name);
      assert.equal(await page.locator(".config").count(), 0);

      await write(text.replace("8 inc 2 5", "8 inc 1 5"));
      await status("Error");
      await says("ravel-verdict", "Digit.BTOR2:10");
      await says("#spec-editor .cm-lintRange-error", /8|inc/);
      await write(text.replace("9 ugt", "9 ugte"));
      await status("Holds");
      await page.reload();
      await says("#spec-editor", "9 ugte");
      await press("Check");
      await says("ravel-verdict", "Holds: not_a_digit");

      await drop({ "Stray.cfg": "INIT Init" });
      await says(".notice", "Stray.cfg is not a spec, a design, a net, a ledger or a certificate");
      await page.goBack();
      await says("#config-editor", "INVARIANT Small");
      await button("Simulate").waitFor();
    });

    test("each property has its result, and each violation its waveform and files", async (t) => {
      const { page, says, press, download, status } = await at(t, link(design("down.btor2", DOWN)));
      await equals(() => properties(page), ["near violated", "far violated", "odd holds"]);
      await says(".reading", /Step 2, the failing step: count = 252/);
      assert.match((await download("Download as VCD")).text, /\$var reg 8 A count \$end.*#2\nb11111100 A\n#3\n$/s);
      await press("far violated");
      await says(".reading", /Step 5, the failing step: count = 246/);
      const [vcd, witness] = [await download("Download as VCD"), await download("Download as a witness")];
      assert.deepEqual([vcd.name, witness.name], ["down-b2.vcd", "down-b2.wit"]);
      assert.match(vcd.text, /#5\nb11110110 A\n#6\n$/);
      assert.match(witness.text, /^sat\nb2\n.*@5\n\.\n$/s);

      await press("Settings");
      await page.getByLabel("Decide every property").uncheck();
      await press("Close");
      await eventually(async () => assert.match((await properties(page)).join(), /open/));
      await status("Violated");
    });

    test("a long check can be stopped, and keeps what it has decided", async (t) => {
      const { page, says, press } = await at(t, link(design("far.btor2", FAR)));
      await press("Run it in full");
      await says(".running", "Deciding the properties");
      // No shorter run violates `soon`, so this depth is that of its counterexample.
      await eventually(async () => assert.ok(parseInt(await page.locator(".running dd").first().textContent()) >= 3));
      await press("Stop");
      await says("ravel-verdict", "bad state soon");
      await equals(() => properties(page), ["soon violated", "late open"]);
    });
  });
}

test("a binary design survives a reload, a link and a host, byte for byte", async (t) => {
  const routes = { "/hosted/buttons.aig": BUTTONS };
  const { page, status, says, pick, press, download, home } = await visit(t, link(counter), { routes });
  const isWhole = async (name) => {
    await says('.sources [aria-selected="true"]', name);
    await says("ravel-verdict", "bad state pressed");
    await says("ravel-aiger", /Inputs\s*100/);
    assert.deepEqual((await download("Download this file")).bytes, BUTTONS);
  };
  await status("Violated");
  // The header decides, as it does for the engine.
  await pick({ "misnamed.aag": BUTTONS });
  await isWhole("misnamed.aag");
  await pick({ "Buttons.AIG": BUTTONS, "ring.aag": hardware("ring.aag") });
  await says(".notice", "only Buttons.AIG was opened");
  await page.reload();
  await isWhole("Buttons.AIG");
  await press("Share");
  const address = await page.getByLabel("Link", { exact: true }).inputValue();
  assert.match(address, /#v2\./);
  assert.equal(await page.getByLabel("Embed code").count(), 0);
  await page.evaluate(() => localStorage.clear());
  await page.goto(address);
  await isWhole("Buttons.AIG");
  await page.goto(`${home}?url=/hosted/buttons.aig`);
  await isWhole("buttons.aig");

  await pick({ "cut.aig": BUTTONS.subarray(0, 29) });
  await status("Error");
  await says("ravel-verdict", /cut\.aig, .*byte/);
  await page.goto(home + link({ ...design("odd.aig", "no base64!"), binary: true }));
  await says(".notice", "not in base64");
});

test("a link and saved work of format 2 open whole", async (t) => {
  const script = `if (location.host) localStorage["ravel-work:kept"] ??= ${JSON.stringify(stored("saved-2.json"))}`;
  for (const [address, options] of [[`#${stored("link-2.txt")}`], ["", { script }]]) {
    const { page, says, download, press } = await visit(t, address, options);
    await says("ravel-verdict", "bad state pressed");
    assert.deepEqual((await download("Download this file")).bytes, BUTTONS);
    await press("Settings");
    assert.equal(await page.getByLabel("Time limit").inputValue(), "60");
  }
});

test("the changes that the examples suggest mend them", async (t) => {
  const { status, write, page, home } = await visit(t, link(counter));
  for (const [name, old, mended] of [
    ["arbiter", "11 and 1 9 -3", "11 and 1 9 10"],
    ["average", "21 uext 2 16", "21 uext 2 20"],
  ]) {
    await page.goto(`${home}?example=${name}`);
    await status("Violated");
    await write(hardware(`${name}.btor2`).replace(old, mended));
    await status("Holds");
  }
});

test("the cursor follows the pointer and the keys, and values follow the radix", async (t) => {
  const { page, says } = await visit(t, link(design("down.btor2", DOWN.replace("252", "240"))));
  const [grid, step] = [page.getByRole("grid"), page.getByLabel("Step", { exact: true })];
  await says(".reading", "Step 8, the failing step: count = 240 (8 bits)");
  await page.locator("ravel-waveform .word text", { hasText: "250" }).click({ force: true });
  await says(".reading", "Step 3: count = 250");
  for (const [key, at] of Object.entries({ ArrowRight: 4, End: 8, ArrowLeft: 7, Home: 0, "Shift+ArrowRight": 1 })) {
    await page.keyboard.press(key);
    assert.equal(await step.inputValue(), String(at), key);
  }
  await step.fill("6");
  for (const [radix, text] of Object.entries({ Signed: "-12", Hex: "0xf4", Binary: "11110100", Decimal: "244" })) {
    await page.getByLabel("Radix").selectOption(radix);
    assert.equal(await grid.getByRole("gridcell").textContent(), text);
  }
  await step.fill("99");
  await step.press("Enter");
  assert.equal(await step.inputValue(), "8");
});

test("a lasso has its loop marked, and the filter keeps the signals that match", async (t) => {
  const { page, says } = await visit(t, "?example=arbiter");
  await says("ravel-verdict", /justice property starvation fails on a run that repeats/);
  await says(".reading", "in the loop");
  await says("ravel-waveform .loop", "loop");
  await page.getByLabel("Filter signals").fill("GRANT starv");
  await equals(() => names(page), ["grant0", "grant1", "starved"]);
  await page.getByLabel("Filter signals").fill("nothing");
  await says(".reading", "No signal matches");
});

test("arrays show their cells, and hostile names stay text", async (t) => {
  const name = "<img/src=x/onerror=alert(1)>";
  const text = `1 sort bitvec 1\n2 sort bitvec 4\n3 sort array 2 2\n4 zero 2\n5 ones 2\n6 state 3 ${name}\n7 init 3 6 4
8 write 3 6 5 5\n9 next 3 6 8\n10 read 2 6 5\n11 redor 1 10\n12 bad 11 ${name}\n13 input 1 __proto__\n14 bad 13 #meta\n`;
  const { page, says } = await visit(t, link(design("memory.btor2", text)));
  await page.getByRole("rowheader", { name }).click();
  await page.getByLabel("Radix").selectOption("Binary");
  await says(".reading", `${name} = [15: 1111, _: 0000]`);
  assert.deepEqual(await names(page), ["__proto__", name]);
  assert.equal(await page.locator("main img").count(), 0);
});

test("of thousands of steps and signals, only those in view are drawn", async (t) => {
  const { page, says, press } = await visit(t, "?example=digit");
  await says(".reading", "failing");
  await page.locator("ravel-waveform").evaluate((waveform) => {
    const vars = Array.from({ length: 2000 }, (_, at) => `s${at}`);
    const rows = [0, 1, 2].map((offset) => vars.map((_, at) => String(at + offset)));
    const states = Array.from({ length: 20_000 }, (_, step) => ({ "#meta": { text: rows[step % 3] } }));
    waveform.show({ vars, states }, new Map());
  });
  const grid = page.getByRole("grid");
  const isLight = async () => assert.ok((await grid.evaluate((it) => it.innerHTML.length)) < 500_000);
  await says(".reading", "Step 19,999, the failing step: s0 = 1");
  await page.locator("ravel-waveform .failing").waitFor();
  assert.equal(await grid.getAttribute("aria-rowcount"), "2001");
  await isLight();
  await press("Fit all steps");
  assert.ok(await grid.evaluate((it) => it.scrollWidth <= it.clientWidth));
  await isLight();
  await grid.evaluate((it) => it.scrollTo(0, it.scrollHeight));
  await page.getByRole("rowheader", { name: "s1999" }).click();
  await page.keyboard.press("Home");
  await page.keyboard.press("PageUp");
  await says(".reading", "Step 0: s1989 = 1989");
});

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 390],
]) {
  test(`the views of a design are labelled, legible and fit, in ${colorScheme} at ${width} px`, async (t) => {
    const viewport = { width, height: 844 };
    const { says, press, audit, pick } = await visit(t, "?example=average", { colorScheme, viewport });
    await says(".reading", "failing");
    await audit();
    await pick({ "buttons.aig": BUTTONS });
    await says("ravel-verdict", "pressed");
    await press("Certify");
    await says("ravel-certified", "buttons.cert");
    await audit();
    await press("Verify the certificate");
    await says("ravel-certificate", "Accepted");
    await audit();
  });
}
