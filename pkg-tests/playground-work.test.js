// How work gets into the playground, stays there, and leaves it; what strangers' work cannot do; and who can use it.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { deflateSync } from "node:zlib";
import { open, serve } from "./chromium.js";
import { actions, counter, eventually, link, module, stored, visit, work } from "./playground.js";

const tabs = (page) => page.locator(".sources").getByRole("tab").allTextContents();

for (const isolated of [true, false]) {
  describe(isolated ? "isolated" : "not isolated", () => {
    const at = (t, address, options) => visit(t, address, { isolated, ...options });

    test("a link of format 1 opens whole", async (t) => {
      const { page, step, says, press, button } = await at(t, `#${stored("link-1.txt")}`);
      await step(2);
      assert.deepEqual(await tabs(page), ["Lamp.tla", "Colours.tla"]);
      await says("#config-editor", "INVARIANT Dark");
      await says("#spec-editor", "Grüße");
      await says("ravel-trace", /Cardinality\(seen\)/);
      assert.equal(await button("Coverage").getAttribute("aria-pressed"), "true");
      await press("Settings");
      assert.ok(await page.getByLabel("Allow deadlock").isChecked());
      assert.equal(await page.getByLabel("Seed").inputValue(), "7");
    });

    test("edits survive a reload, opening other work, and a second tab", async (t) => {
      const { page, status, write, says, press, context, home } = await at(t, link(counter));
      await status("Violated");
      await write(counter.files["Counter.tla"].replace("n < 3", "n < 1234"));
      await page.waitForURL(/\?saved=\w+$/);
      await page.reload();
      await says("#spec-editor", "n < 1234");
      await press("Examples");
      await press("New spec");
      await says("#spec-editor", "MODULE Spec");
      await page.goBack();
      await says("#spec-editor", "n < 1234");

      const second = await open(home, { context });
      const other = actions(second.page);
      await other.says("#spec-editor", "n < 1234");
      await other.write(counter.files["Counter.tla"].replace("n < 3", "n < 777"));
      await says("#spec-editor", "n < 777");
      await second.close();
      await page.goto(`${page.url()}#v1.broken`);
      await says(".notice", "damaged");
      await page.waitForURL(/\?saved=\w+$/);
      await press("Examples");
      await press("Delete Counter");
      await press("Delete for good");
      assert.equal(await page.evaluate(() => localStorage.length), 0);
      await page.waitForURL(home);
    });

    test("files are opened, dropped, added, renamed, removed and downloaded", async (t) => {
      const { page, status, says, press, tab, download, drop } = await at(t, link(counter));
      await status("Violated");
      const root = module("Root", "L == INSTANCE Lib\nVARIABLE n \\* café\nInit == n = L!One\nNext == n' = n");
      await page.locator("header [type=file]").setInputFiles([
        {
          name: "Root.TLA",
          mimeType: "text/plain",
          buffer: Buffer.from(`\ufeff${root.replaceAll("\n", "\r\n")}`, "utf16le"),
        },
        { name: "Model.cfg", mimeType: "text/plain", buffer: Buffer.from("INIT Init NEXT Next") },
      ]);
      await says(".problems", "Lib");
      await drop({ "Lib.tla": module("Lib", "One == 1") });
      await status("Holds");

      await press("Rename or remove this file");
      await press("Remove");
      await status("Errors");
      await press("Undo");
      await status("Holds");
      await press("Add a file");
      await page.getByLabel("File name").fill("Lib");
      await page.keyboard.press("Enter");
      await says(".objection", "already");
      await page.getByLabel("File name").fill("Extra");
      await page.keyboard.press("Enter");
      await says("#spec-editor", "MODULE Extra");
      await tab("Root.tla");
      await press("Rename or remove this file");
      await page.getByLabel("File name").fill("Main.tla");
      await page.keyboard.press("Enter");
      await eventually(async () => assert.deepEqual(await tabs(page), ["Main.tla", "Extra.tla", "Lib.tla"]));
      await status("Holds");
      const { name, text } = await download("Download this file");
      assert.deepEqual([name, text], ["Main.tla", root.replace("Root", "Main").replaceAll("\n", "\r\n")]);
    });

    test("?url= brings a hosted spec, with its configuration and modules", async (t) => {
      const routes = {
        "/specs/Top.tla": "---- MODULE Top ----\nEXTENDS Counter\n====",
        "/specs/Top.cfg": counter.files["Counter.cfg"],
        "/specs/Counter.tla": counter.files["Counter.tla"],
      };
      const host = await serve({ cors: true, routes });
      t.after(host.close);
      const { page, status } = await at(t, `?url=${host.origin}/specs/Top.tla`, { allowedOrigins: [host.origin] });
      await status("Violated");
      assert.deepEqual(await tabs(page), ["Top.tla", "Counter.tla"]);
    });

    test("hostile text in a spec, a file name, a watch and an AnimView stays text", async (t) => {
      const markup = "<img src=x onerror=alert(1)></pre><script>alert(2)</script>";
      const element = (name, attributes, children = "") =>
        `[name |-> "${name}", attrs |-> ${attributes}, children |-> <<${children}>>, innerText |-> s]`;
      const picture = [
        element("script", "<<>>"),
        element("image", '[href |-> "http://127.0.0.1:9/x.png"]'),
        element("foreignObject", "<<>>", element("img", '[src |-> "x"]')),
        element("text", '[onclick |-> "alert(3)", x |-> 5, y |-> 20, fill |-> "url(http://127.0.0.1:9/y)"]'),
      ];
      const body = `T == INSTANCE TLC\nVARIABLE s\nInit == s = "${markup}"\nSay(w) == T!PrintT(w) /\\ s' = "b"\nNext == Say(s)
Same == s # "b"\nAnimView == ${element("svg", '[onload |-> "alert(4)"]', picture.join(", "))}`;
      const hostile = work("Evil", body, "INIT Init NEXT Next INVARIANT Same", { [`">${markup}.txt`]: markup });
      const { page, status, says, tab, press } = await at(t, link({ ...hostile, watches: ["s", markup] }));
      const inert = async () => {
        const found =
          "main :is(img, script, image, foreignObject, iframe, [onclick], [onload], [onerror], [fill^=url])";
        assert.equal(await page.locator(found).count(), 0);
      };
      await status("Violated");
      await says("ravel-trace svg text", markup);
      await says(".printed", markup);
      assert.ok((await tabs(page)).includes(`">${markup}.txt`));
      await inert();
      await tab("Graph");
      await says("ravel-graph .state", "<img");
      await inert();
      await tab("Explore");
      await press(/onerror/);
      await says(".choice", `Say("${markup}")`);
      await inert();

      await press("Share");
      const code = await page.getByLabel("Embed code").inputValue();
      const parsed = await page.evaluate((code) => {
        const { body } = new DOMParser().parseFromString(`<body>${code}`, "text/html");
        return [...body.querySelectorAll("*")].map((it) => it.dataset.file ?? it.localName);
      }, code);
      assert.deepEqual(parsed, ["script", "ravel-spec", "Evil.tla", `">${markup}.txt`, "Evil.cfg"]);
    });
  });
}

test("work that was saved in format 1 opens whole", async (t) => {
  const script = `if (location.host) localStorage["ravel-work:kept"] ??= ${JSON.stringify(stored("saved-1.json"))}`;
  const { page, step, says } = await visit(t, "", { script });
  await step(2);
  assert.deepEqual(await tabs(page), ["Lamp.tla", "Colours.tla"]);
  await says("ravel-trace", /Cardinality\(seen\)/);
});

test("a link or address that cannot be opened says why, and the playground still works", async (t) => {
  const { page, says, status, home, press } = await visit(t, link(counter).slice(0, -9));
  await says(".notice", "cut short");
  await status("Violated");
  for (const [address, reason] of [
    [`#v1.${deflateSync(Buffer.alloc(64 << 20, " ")).toString("base64url")}`, "limit of 4 MiB"],
    ["#v3.AAAA", "later release"],
    [link({ spec: "A.tla", files: {} }), "not among its files"],
    [link({ ...counter, settings: { timeout: -1 } }), '"settings" is not valid'],
    ["?url=javascript:alert(1)", "only http and https"],
    ["?example=None", "none of that name"],
    ["?lesson=99", "no lesson 99"],
    ["?saved=elsewhere", "another browser"],
  ]) {
    await press("Dismiss");
    await page.goto(home + address);
    await says(".notice", reason);
  }
});

test("a download that breaks off says so", async (t) => {
  const cut = (_, response) =>
    void response.writeHead(200, { "Content-Length": 99 }).write("-", () => response.destroy());
  const { says } = await visit(t, "?url=/Cut.tla", { routes: { "/Cut.tla": cut }, expectProblems: true });
  await says(".notice", "the connection broke");
});

test("a pasted module gets its file renamed with one click", async (t) => {
  const { page, status, write, press } = await visit(t, link(counter));
  await write(counter.files["Counter.tla"].replace("Counter", "Pasted"));
  await press("Rename the file to Pasted.tla");
  await status("Violated");
  assert.deepEqual(await tabs(page), ["Pasted.tla"]);
});

test("the embed code gives the same verdict on another page, and leads back", async (t) => {
  const stops = work(
    "Stops",
    "VARIABLE y \\* It just stops.\nInit == y = 0\nNext == y < 1 /\\ y' = 1",
    "INIT Init NEXT Next",
  );
  const lenient = { ...stops, settings: { noDeadlock: true } };
  const routes = {};
  const { page, status, press, server, says } = await visit(t, link(lenient), { routes });
  await status("Holds");
  await press("Share");
  await press("Copy embed code");
  await says("dialog", "Copied");
  routes["/docs.html"] =
    `<!doctype html><title>Docs</title>${await page.evaluate(() => navigator.clipboard.readText())}`;
  await page.goto(`${server.origin}/docs.html`);
  await press("Check");
  await says("ravel-verdict", "Holds");
  await page.goto(await page.getByRole("link", { name: /playground/ }).getAttribute("href"));
  await says("#spec-editor", "It just stops");
  await status("Holds");
});

test("the keyboard alone reaches the views, checks, and gets out of dialogs", async (t) => {
  const { page, status, says, step, button } = await visit(t, link(counter));
  const tabTo = async (target) => {
    for (let presses = 0; !(await target.evaluate((it) => it.matches(":focus"))); presses++) {
      assert.ok(presses < 60, "it cannot be reached");
      await page.keyboard.press("Escape");
      await page.keyboard.press("Tab");
    }
  };
  await status("Violated");
  await tabTo(button("Share"));
  await page.keyboard.press("Enter");
  await says("dialog", "Embed");
  await page.keyboard.press("Escape");
  await page.locator("header button:focus", { hasText: "Share" }).waitFor();
  await tabTo(page.getByRole("tab", { name: "Result" }));
  await page.keyboard.press("ArrowRight");
  await tabTo(button(/Init\s*n = 0/));
  await page.keyboard.press("Enter");
  await page.locator(".choices:focus").waitFor();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await step(1);
  await page.keyboard.press("ControlOrMeta+Enter");
  await says("ravel-verdict", "Violated");
});

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 390],
]) {
  test(`every view is labelled, legible and fits, in ${colorScheme} at ${width} px`, async (t) => {
    const { page, status, says, press, tab, audit } = await visit(t, "", {
      colorScheme,
      viewport: { width, height: 844 },
    });
    await status("Violated");
    await audit();
    await press("Explore from here");
    await says(".choices", "blocked by");
    await audit();
    await tab("Graph");
    await page.locator("ravel-graph .state").first().waitFor();
    await audit();
    for (const [name, text] of [
      ["Examples", "animated"],
      ["Settings", "Threads"],
      ["Share", "Copy link"],
    ]) {
      await press(name);
      await says("dialog", text);
      await audit();
      await press("Close");
    }
    await press("Tutorial");
    await says(".grade", "Not yet");
    await audit();

    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const before = await background();
    await press("Switch between light and dark");
    const after = await background();
    await page.reload();
    assert.deepEqual([before === after, await background()], [false, after]);
  });
}
