// Each state with its hooks and rules, how often those have fired, and the breakpoints on them.

/**
 * @param {number} chart
 * @param {boolean} isRule
 * @param {number} index
 */
function breakButton(chart, isRule, index) {
  const toggle = button("break", "", () =>
    command({ ask: "break", chart, isRule, index, isSet: toggle.getAttribute("aria-pressed") !== "true" }),
  );
  toggle.id = `break-${isRule ? "rule" : "state"}-${index}`;
  toggle.title = isRule ? "Break when this rule fires" : "Break on entering this state";
  toggle.disabled = !model.source.isLive;
  return toggle;
}

/**
 * @param {string} id
 * @param {string} text
 * @param {(isChecked: boolean) => void} change
 */
function checkbox(id, text, change, className = "") {
  const input = Object.assign(make("input", ""), { id, type: "checkbox", onchange: () => change(input.checked) });
  return make("label", className, input, ` ${text}`);
}

/**
 * A query changes nothing, and no observer hears it. A check does not fire.
 * @param {number} chart
 */
const countedRules = (chart) => model.charts[chart].rules.filter((rule) => !rule.isQuery && !rule.isCheck);

/** @param {Place} place */
function ruleList(place) {
  const rules = countedRules(place.chart);
  const checks = model.charts[place.chart].rules.filter((rule) => rule.isCheck);
  const states = model.charts[place.chart].nodes.map(({ kind, hooks }, node) => {
    const canBreak = node > 0 && kind !== "conduit";
    const rows = rules
      .filter((rule) => rule.node === node)
      .map((rule) => {
        const row = make(
          "div",
          "rule",
          breakButton(place.chart, true, rule.id),
          make("div", "", ruleCode(rule), " ", placeInSource(rule)),
          make("span", "count"),
        );
        return Object.assign(row, { id: `rule-${rule.id}` });
      });
    const head = make(
      "div",
      "rule",
      canBreak ? breakButton(place.chart, false, node) : make("span", ""),
      stateLink(place, node),
    );
    const code = hooks.map(([name, body]) =>
      make("div", "rule hook", make("span", ""), make("code", "action", `${name} ${body}`)),
    );
    const conditions = checks
      .filter((rule) => rule.node === node)
      .map((rule) =>
        make("div", "rule hook", make("span", ""), make("div", "", ruleCode(rule), " ", placeInSource(rule))),
      );
    return Object.assign(make("section", "", head, ...conditions, ...rows, ...code), { id: `state-${node}` });
  });
  const list = make("div", "", ...states);
  return [
    Object.assign(make("p", ""), { id: "coverage" }),
    checkbox("only-never", "Only those that never have", (isChecked) => list.classList.toggle("only-never", isChecked)),
    checkbox(
      "break-only",
      "Break only in this instance",
      (isChecked) => command({ ask: "breakOnly", instance: isChecked ? model.instance : null }),
      "live",
    ),
    list,
  ];
}

function showRules() {
  const place = shownPlace();
  const tally = place && model.overview?.tallies[place.chart];
  fill(part("rules"), tally ? place : null, () => (place && tally ? ruleList(place) : []));
  if (!place || !tally) return;
  const rules = countedRules(place.chart);
  for (const { id } of rules) {
    const [row, count] = [part(`rule-${id}`), tally.counts[id]];
    row.classList.toggle("never", count === 0);
    if (row.lastElementChild) say(row.lastElementChild, count ? decimal(count) : "never");
    part(`break-rule-${id}`).setAttribute("aria-pressed", String(tally.ruleBreaks.includes(id)));
  }
  for (const node of model.charts[place.chart].nodes.keys()) {
    document
      .getElementById(`break-state-${node}`)
      ?.setAttribute("aria-pressed", String(tally.stateBreaks.includes(node)));
    part(`state-${node}`).classList.toggle("focus", node === chartView.focus);
  }
  const fired = rules.filter(({ id }) => tally.counts[id] > 0).length;
  say(
    part("coverage"),
    `${fired} of ${counted(rules.length, "rule")} have fired, in all instances of ${model.charts[place.chart].name}.`,
  );
  const only = model.overview?.breaksOnly ?? null;
  const label = model.overview?.instances.find(({ id }) => id === only)?.label ?? "another instance";
  const box = Object.assign(field("break-only"), { checked: only !== null });
  if (box.nextSibling)
    box.nextSibling.textContent = ` Break only in ${only === null || only === model.instance ? "this instance" : label}`;
}

/** @param {number} node */
function showRulesOf(node) {
  showTab("rules");
  document.getElementById(`state-${node}`)?.scrollIntoView({ block: "nearest" });
}
