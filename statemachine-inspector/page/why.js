// Why the selected call did what it did.

/**
 * The parts of a `Debug` text that stand directly in its outermost braces, or null if it has none.
 * @param {string} text
 */
function fieldsOf(text) {
  const inside = /^[\p{L}\p{N}_]+ \{ (.*?)( \})?$/su.exec(text)?.[1];
  if (inside === undefined) return null;
  const fields = [""];
  let depth = 0;
  for (const [token] of inside.matchAll(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|./gsu)) {
    depth += Number("{[(".includes(token)) - Number("}])".includes(token));
    if (token === "," && depth === 0) fields.push("");
    else fields[fields.length - 1] += token;
  }
  return fields.map((own) => /^\s*([^:]*):? ?(.*)$/su.exec(own)?.slice(1) ?? ["", own]);
}

/**
 * @param {string} title
 * @param {(HTMLElement | false)[]} rows
 */
function section(title, rows) {
  return rows.some(Boolean) ? [make("section", "", make("h2", "", title), ...rows)] : [];
}

/**
 * @param {Node | string} name
 * @param {string} value
 */
function pair(name, value, className = "") {
  return make(
    "div",
    `pair ${className}`,
    make("span", "", name),
    Object.assign(make("code", "", value), { title: value }),
  );
}

/**
 * @param {Place} place
 * @param {number} node
 */
const stateLink = (place, node) => button("link", fullName(place, node), () => reveal(place, node));

/**
 * A rule as it is written. What `verdict` is about stands out.
 * @param {Rule} rule
 */
function ruleCode(rule, verdict = "") {
  const mark = (/** @type {string} */ text, /** @type {boolean} */ isMarked) =>
    isMarked ? make("mark", "", text) : text;
  const isFalse = verdict === "guard false";
  const [, keyword, condition] = /^(when )(.*)/s.exec(rule.trigger) ?? ["", rule.trigger, ""];
  return make(
    "code",
    "",
    keyword,
    Boolean(condition) && mark(condition, isFalse),
    ...(rule.guard === null ? [] : [keyword ? " if " : "if ", mark(rule.guard, isFalse)]),
    ...(rule.attempt === null ? [] : [" try ", mark(rule.attempt, verdict === "try failed")]),
    rule.value !== null && `${rule.isQuery ? " return" : " for"} ${rule.value}`,
    rule.target !== null && ` => ${rule.target}`,
    rule.action !== null && !isFalse && make("span", "action", ` do ${rule.action}`),
  );
}

/** @param {Rule} rule */
function placeInSource({ file, line }) {
  return Object.assign(make("span", "source", `${file.split(/[/\\]/).at(-1)}:${line}`), { title: `${file}:${line}` });
}

/** @param {Placed} step */
function reasonRow({ place, item }) {
  if (item.is === "rule") {
    const rule = ruleOf(place.chart, item.rule);
    const tone = isTaken(item.verdict) ? "transitioned" : item.verdict === "deferred" ? "deferred" : "refused";
    const head = make("div", "", make("span", "pill", item.verdict), stateLink(place, rule.node), placeInSource(rule));
    return make("div", `tried ${tone}`, head, ruleCode(rule, item.verdict));
  }
  if (item.is === "offered")
    return make("p", "note", "Then ", make("code", "", item.text), ", which was kept or raised, is offered:");
  if (!("text" in item) || item.is === "argument" || item.is === "context") return false;
  const within = place.path.map((step) => ` in ${nameOf(step.chart, step.node)}`).join("");
  const rest =
    { ignored: " was taken by no rule", expired: " was kept until its time was over", dropped: " is kept no longer" }[
      String(item.is)
    ] ?? "";
  return make(
    "div",
    `tried ${item.is === "fault" ? "faulted" : item.is}`,
    make("div", "", make("span", "pill", item.is), `${item.text}${rest}${within}`),
  );
}

/**
 * A missing rule has no verdict, so this names the states that could have taken the event.
 * @param {Moment} moment
 */
function rulesElsewhere(moment) {
  const lost = moment.steps.flatMap(({ item, place }) =>
    item.is === "expired" || item.is === "dropped" || item.is === "ignored" ? [{ name: item.text, place }] : [],
  );
  const { name, place } = lost[0] ?? { name: moment.call.name, place: placeOf(moment.call.chart ?? -1, []) };
  if (!lost.length && moment.call.outcome !== "deferred") return [];
  const active = activeIn(indexOf(moment) > 0 ? heldBefore(moment) : moment.after, place);
  const tried = moment.steps.flatMap(({ item, place: own }) =>
    item.is === "rule" && own.key === place.key ? [item.rule] : [],
  );
  const untried = model.charts[place.chart].rules.filter(
    (rule) => answers(rule, name) && !tried.includes(rule.id) && !rule.trigger.startsWith("defer"),
  );
  const rows = untried.map((rule) => {
    const head = make(
      "div",
      "",
      make("span", "pill", active.has(rule.node) ? "not reached" : "not active"),
      stateLink(place, rule.node),
      placeInSource(rule),
    );
    return make("div", "tried", head, ruleCode(rule));
  });
  return section(`Other rules for ${name}`, rows);
}

/** @param {Placed[]} steps */
function changeRows(steps) {
  /** @type {HTMLElement[]} */
  const rows = [];
  for (const { place, item } of steps) {
    if (!("node" in item)) continue;
    const last = rows.at(-1);
    if (last?.firstChild?.textContent === item.is) last.lastElementChild?.append(", ", stateLink(place, item.node));
    else rows.push(make("div", "pair", make("span", "", item.is), make("div", "", stateLink(place, item.node))));
  }
  return rows;
}

/** @param {Placed[]} held */
function heldSections(held) {
  const clocks = held.map(
    ({ place, item }) => item.is === "clock" && pair(stateLink(place, item.node), decimal(item.time)),
  );
  const kept = held.map(({ item }, index) => {
    const next = held[index + 1]?.item;
    return item.is === "kept" && pair(item.text, next?.is === "left" ? `${decimal(next.time)} left` : "no deadline");
  });
  const data = held.flatMap(({ place, item }) =>
    item.is === "data"
      ? (fieldsOf(item.text) ?? [["", item.text]]).map(([name, value]) =>
          pair(`${fullName(place, item.node)}.${name}`, value),
        )
      : [],
  );
  return [...section("Clocks", clocks), ...section("Kept events", kept), ...section("Data", data)];
}

/**
 * The fields that the rules of the call mention stand out.
 * @param {Moment} moment
 */
function contextSection({ steps }) {
  const rules = steps.flatMap(({ item, place }) => (item.is === "rule" ? [ruleOf(place.chart, item.rule)] : []));
  const words = new Set(rules.flatMap(({ trigger, guard }) => `${trigger} ${guard ?? ""}`.split(/[^\p{L}\p{N}_]+/u)));
  const fields = steps.flatMap(({ item }) => (item.is === "context" ? (fieldsOf(item.text) ?? [["", item.text]]) : []));
  return section(
    "Context before the call",
    fields.map(([name, value]) => pair(name, value, words.has(name) ? "mentioned" : "")),
  );
}

/** @param {Moment} moment */
function callHead(moment) {
  const { name, kind, dt, frame, time, calls, isQuiet, isCut, followsGap, outcome } = moment.call;
  const payload = moment.steps.flatMap(({ item }) => (item.is === "argument" ? [item.text] : [])).join(", ");
  const title = calls > 1 ? counted(calls, "tick") : dt === null ? name : `tick(${decimal(dt)})`;
  const ticks =
    calls > 1
      ? `ticks ${decimal(frame - calls + 1)} to ${decimal(frame)}`
      : `${kind === "tick" ? "" : "after "}tick ${decimal(frame)}`;
  const notes = [
    isQuiet && calls > 1 && "Each had these verdicts. The values are those of the last.",
    outcome === null && "This call never returned: it panicked, or its future was dropped.",
    isCut && "The call had more steps than there was room for.",
    followsGap && "The calls before this one were made while the recording was frozen.",
  ];
  const tone = isQuiet ? "quiet" : outcomeOf(moment);
  return make(
    "div",
    `call-head ${tone}`,
    make(
      "div",
      "",
      make("h3", "", title),
      make("span", "pill", isQuiet ? "nothing changed" : (outcome ?? tone)),
      make("span", "source", `${ticks} · time ${decimal(time)}`),
    ),
    Boolean(payload) && payload !== name && make("code", "", payload),
    ...notes.map((note) => note && make("p", "note", note)),
  );
}

function showWhy() {
  // Quiet ticks pass too quickly to be read.
  const moment = (model.selected === null && lookBack(current(), ({ call }) => !call.isQuiet)) || current();
  fill(part("why"), [model.instance, moment?.call.number, moment?.call.calls], () => {
    if (!moment) return [];
    const reasons = moment.steps.map(reasonRow);
    const place = placeOf(moment.call.chart ?? -1, []);
    const before = leavesIn(heldBefore(moment), place).flatMap((leaf, index) => [
      index ? ", " : "",
      stateLink(place, leaf),
    ]);
    return [
      callHead(moment),
      ...(before.length ? [make("div", "pair", make("span", "", "was in"), make("div", "", ...before))] : []),
      ...section("Rules tried, in order", reasons.some(Boolean) ? reasons : [make("p", "note", "None.")]),
      ...rulesElsewhere(moment),
      ...section("Exits and entries", changeRows(moment.steps)),
      ...heldSections(moment.after),
      ...contextSection(moment),
    ];
  });
}
