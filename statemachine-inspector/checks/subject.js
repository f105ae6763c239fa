// Starts the program in `subject.rs`, and a browser to look at it.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

export function launchBrowser() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error("install Chromium, or set CHROMIUM to its path");
  return chromium.launch({ executablePath, args: ["--disable-background-networking"] });
}

export async function startSubject(profile, ...extras) {
  const example = ["--package=statemachine-inspector", "--example=subject", `--profile=${profile}`];
  const child = spawn("cargo", ["run", "--quiet", ...example, "--", ...extras]);
  let errors = "";
  child.stderr.on("data", (text) => (errors += text));
  const ended = once(child, "exit").then(() => errors);
  const failure = await Promise.race([once(child.stdout, "data").then(() => null), ended]);
  if (failure !== null) throw new Error(failure);
  return { url: /http:\S+/.exec(errors)[0], pid: child.pid, stop: () => child.kill() && ended };
}
