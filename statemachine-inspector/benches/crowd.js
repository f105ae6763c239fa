// Ticks 10,000 instances at 60 Hz for a minute with the page open, and prints a Markdown table. It needs Linux.
//
// The margins: the page answers a click within 500 ms, and after the first row the memory grows by less than 5%.

import { readFileSync } from "node:fs";
import { launchBrowser, startSubject } from "../checks/subject.js";

const [browser, subject] = await Promise.all([launchBrowser(), startSubject("release", "10000")]);
const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
await page.goto(subject.url);
const start = performance.now();

/** From a click on an instance until the page has that one's calls and has drawn them. */
const timeClick = (place) =>
  page.evaluate(async (place) => {
    const clicked = performance.now();
    document.querySelectorAll(".instance")[place].click();
    do await new Promise(requestAnimationFrame);
    while (!model.moments.length);
    await new Promise(requestAnimationFrame);
    return { wait: performance.now() - clicked, tick: model.moments.at(-1).call.frame };
  }, place);

console.log("| after | ticks a second | the program's MB | the slowest of 10 clicks, ms |\n|---|---|---|---|");
for (const seconds of [20, 40, 60]) {
  await page.waitForTimeout(start + seconds * 1000 - performance.now());
  const clicks = [];
  for (let place = 1; place <= 10; place++) clicks.push(await timeClick(place));
  const memory = /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${subject.pid}/status`, "utf8"))[1] / 1000;
  const rate = (clicks.at(-1).tick * 1000) / (performance.now() - start);
  const figures = [rate, memory, Math.max(...clicks.map(({ wait }) => wait))].map(Math.round);
  console.log(`| ${seconds} s | ${figures.join(" | ")} |`);
}
await Promise.all([browser.close(), subject.stop()]);
