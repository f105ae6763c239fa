import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launchBrowser, startSubject } from "./subject.js";

let browser, subject;
before(async () => ([browser, subject] = await Promise.all([launchBrowser(), startSubject("dev")])));
after(() => Promise.all([browser.close(), subject.stop()]));

/** The test fails if the page throws, takes the program's text for markup, or asks for anything from elsewhere. */
async function open(context, url = subject.url) {
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
  page.setDefaultTimeout(20000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on(
    "request",
    (request) => [url, "blob:"].some((own) => request.url().startsWith(own)) || faults.push(request.url()),
  );
  context.after(async () => {
    assert.deepEqual(
      [faults, await page.title(), await page.locator("img, svg script").count()],
      [[], "statemachine inspector", 0],
    );
    await page.close();
  });
  await page.goto(url);
  return page;
}

const see = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
const texts = (page, selector) => page.locator(selector).allTextContents();
const litLeaves = (page) => texts(page, ".head.leaf.active .name");

async function goToTick(page, tick) {
  await see(page, ".name", "Ground");
  await page.fill("#frame", String(tick));
  await page.press("#frame", "Enter");
}

async function askWhyNoJump(page) {
  await goToTick(page, 412);
  await see(page, "#why .call-head", /Jump.*ignored.*after tick 412/);
  await see(page, "#why .tried", /guard false.*Ground.*subject\.rs:\d+.*on Jump if \*stamina > 0 => Air/);
  await see(page, "#why section", /Context before the call.*0/);
  assert.deepEqual(await litLeaves(page), ["Ground", "Empty"]);
  assert.deepEqual(await texts(page, ".label.refused title"), ["Jump [*stamina > 0]", "Jump [*stamina > 0]"]);
}

test("a page that is opened late says why the hero did not jump on tick 412", async (context) => {
  const page = await open(context);
  await see(page, '.instance[aria-current="true"]', /<img src=x.*Ground, Empty/);
  await askWhyNoJump(page);
});

test("a missing rule is told from a false guard, and the arrow keys go through the calls", async (context) => {
  const page = await open(context);
  await goToTick(page, 110);
  await see(page, "#why section", /Other rules for Jump.*not active.*Ground/);
  await see(page, "#why section", /Clocks.*Air.*10/);
  await page.keyboard.press("ArrowLeft");
  await see(page, "#why .call-head", /10 ticks.*ticks 101 to 110/);
  await page.keyboard.press("ArrowLeft");
  await see(page, "#why section", /exited.*Ground.*entered.*Air/);
  assert.deepEqual([await litLeaves(page), await page.locator(".arrow.taken").count()], [["Air", "Empty"], 1]);
  assert.deepEqual(await texts(page, ".lane"), ["Hero", "Legs", "Hands"]);
  await page.locator("#position").fill("0");
  await see(page, "#why h3", "start");
});

test("the timeline is filtered by event, by state and by what was ignored", async (context) => {
  const page = await open(context);
  await see(page, ".name", "Ground");
  const ticks = () => texts(page, ".call small:first-child");
  await page.selectOption("#event-filter", "Jump");
  assert.deepEqual(await ticks(), ["100", "110", "200", "412"]);
  await page.check("#ignored-filter");
  assert.deepEqual(await ticks(), ["110", "412"]);
  await page.selectOption("#state-filter", { label: "Air" });
  assert.deepEqual(await ticks(), ["110"]);
});

test("it steps into a mounted machine, and shows data as text", async (context) => {
  const page = await open(context);
  await goToTick(page, 305);
  await page.locator(".head", { hasText: "Casting" }).locator(".tool").click();
  await see(page, ".head.active", "Flying");
  await see(page, "#crumbs", "Hero › Casting › Spell");
  await see(page, "#why section", /Data.*Hero\.said.*<\/script><img/);
  await page.click("#crumbs button");
  await see(page, ".head.active", "Casting");
});

test("a large chart begins folded, finds a state, folds, pans and zooms", async (context) => {
  const page = await open(context);
  await page.locator(".instance", { hasText: "the world" }).click();
  await see(page, ".head.folded.active", /Forest.*ForestTalkChoose/);
  assert.equal(await page.locator(".box").count(), 9);
  await page.fill("#state-search", "swamptradeact");
  await see(page, ".head.focus", "SwampTradeAct");
  const [found, viewport] = [page.locator(".box.focus"), await page.locator("#viewport").boundingBox()];
  const area = await found.boundingBox();
  assert.ok(area.height > 20 && area.y > viewport.y && area.y + area.height < viewport.y + viewport.height);
  await page.mouse.move(area.x, area.y);
  await page.mouse.down();
  await page.mouse.move(area.x + 50, area.y + 30, { steps: 3 });
  await page.mouse.up();
  assert.ok(Math.abs((await found.boundingBox()).x - area.x - 50) < 1);
  await page.click("#zoom-out");
  assert.ok((await found.boundingBox()).width < area.width * 0.8);
  await page.click("#unfold");
  await see(page, ".head", "TownRestEnd");
  assert.equal(await page.locator(".box").count(), 209);
  await page.fill("#state-search", "town");
  await page
    .locator(".head", { hasText: /^initialTownFold$/ })
    .locator(".tool")
    .click();
  await see(page, ".head.folded", /Town.*25 states/);
});

test("rules are counted, and a breakpoint stops the program at an event from the page", async (context) => {
  const page = await open(context);
  await page.click("#rules-tab");
  await see(page, ".rule", /on Jump if.*2$/);
  assert.deepEqual(await texts(page, ".rule.never code"), ["when *stamina > 99 => Ground"]);
  for (const row of [/^Casting$/, /on Cast/]) {
    const toggle = page.locator(".rule", { hasText: row }).locator(".break");
    await toggle.click();
    await see(page, '.break[aria-pressed="true"]');
    await page.click("#events button");
    await see(page, "#status", "Frozen at a breakpoint; the program waits");
    await see(page, "#why .call-head", /Cast.*transitioned/);
    await page.click("#rules-tab");
    await toggle.click();
    await page.click("#freeze");
    await see(page, ".head.active", "Empty");
  }
  assert.equal(await page.locator(".call.gap").count(), 0);
});

test("a saved recording opens without the program, and a damaged one says so", async (context) => {
  const [page, folder] = [await open(context), mkdtempSync(join(tmpdir(), "recording-"))];
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  await download.saveAs(join(folder, "whole.html"));
  const saved = await open(context, pathToFileURL(join(folder, "whole.html")).href);
  await see(saved, "#status", "Saved recording");
  await askWhyNoJump(saved);
  await saved.locator(".head", { hasText: "Legs" }).locator(".tool").click();
  await see(saved, ".head.covering", "Legs");
  assert.deepEqual(await litLeaves(saved), ["Empty"]);

  const text = readFileSync(join(folder, "whole.html"), "utf8");
  const variants = {
    "windows.html": ["\ufeff" + text.replaceAll("\n", "\r\n"), "#status", "Saved recording"],
    "short.html": [text.slice(0, -5000), ".damaged", "This recording is damaged"],
    "empty.html": [text.slice(0, text.lastIndexOf("<script id")), ".damaged", "the file ends before its data"],
    "later.html": [text.replace('"format":1', '"format":2'), ".damaged", "not of format 1"],
    "edited.html": [text.replaceAll('"nodes":', '"gone":'), ".damaged", "This recording is damaged"],
  };
  for (const [name, [content, selector, message]] of Object.entries(variants)) {
    writeFileSync(join(folder, name), content);
    await see(await open(context, pathToFileURL(join(folder, name)).href), selector, message);
  }
});

test("the page keeps what it has when the program ends", async (context) => {
  const other = await startSubject("dev", "150");
  context.after(other.stop);
  const page = await open(context, other.url);
  await see(page, "#instance-note", "100 of 152 are listed");
  await page.fill("#instance-search", "hero 149");
  await see(page, ".instance", "extra 149");
  await see(page, ".name", "Ground");
  await other.stop();
  await see(page, "#status", "The program has ended");
  await askWhyNoJump(page);
});
