// What the page knows and what is selected, and the questions that its parts ask of that.

const MOST_MOMENTS = 10000;

const model = {
  /** @type {Source} */
  source: liveSource(),
  /** @type {Chart[]} */
  charts: [],
  /** @type {Overview | null} */
  overview: null,
  /** @type {number | null} */
  instance: null,
  /** @type {Log | null} */
  log: null,
  /** @type {Moment[]} */
  moments: [],
  /** Those that pass the filter. @type {Moment[]} */
  shown: [],
  /** The number of the selected call, or null to follow the newest. @type {number | null} */
  selected: null,
  /** Newer calls are not fetched, since they would push the selected one out. */
  isHeld: false,
  /** The mounted machine that has been stepped into. @type {Place | null} */
  place: null,
  /** @type {Filter} */
  filter: { node: null, event: "", isIgnored: false },
};

/**
 * @param {number} chart
 * @param {number} node
 */
const nameOf = (chart, node) => model.charts[chart].nodes[node].name;

/**
 * A node and those around it, up to the machine.
 * @param {number} chart
 * @param {number | null} node
 * @returns {number[]}
 */
const lineage = (chart, node) =>
  node === null ? [] : [node, ...lineage(chart, model.charts[chart].nodes[node].parent)];

/** @type {WeakMap<Chart, Map<number, Rule>>} */
const rulesById = new WeakMap();

/**
 * @param {number} chart
 * @param {number} id
 */
function ruleOf(chart, id) {
  const own = model.charts[chart];
  if (!rulesById.has(own)) rulesById.set(own, new Map(own.rules.map((rule) => [rule.id, rule])));
  const rule = rulesById.get(own)?.get(id);
  if (!rule) throw new Error(`${own.name} has no rule ${id}`);
  return rule;
}

/**
 * @param {number} chart
 * @param {Place["path"]} path
 * @returns {Place}
 */
const placeOf = (chart, path) => ({ chart, path, key: [...path.map((step) => step.node), chart].join() });

/**
 * @param {Item[]} items
 * @param {number} chart
 * @returns {Placed[]}
 */
function placed(items, chart) {
  const places = [placeOf(chart, [])];
  return items.flatMap((item) => {
    const place = places[places.length - 1];
    if (item.is === "into") places.push(placeOf(item.chart, [...place.path, { chart: place.chart, node: item.node }]));
    else if (item.is === "out" && places.length > 1) places.pop();
    else return [{ place, item }];
    return [];
  });
}

/** @param {Log} log */
function takeLog(log) {
  const first = log.records[0]?.number ?? Infinity;
  const kept = model.moments.filter(({ call }) => call.number < first);
  // After a long silence the program no longer has what lies between.
  const isJoined = first === Infinity || kept.at(-1)?.call.number === first - 1;
  const added = log.records.map((call) => ({
    call,
    steps: placed(call.steps, call.chart ?? -1),
    after: placed(call.after, call.chart ?? -1),
  }));
  model.log = log;
  const moments = [...(isJoined ? kept : []), ...added].slice(-MOST_MOMENTS);
  model.isHeld = model.selected !== null && (model.isHeld || moments[0]?.call.number > model.selected);
  if (!model.isHeld) model.moments = moments;
}

/** @param {Moment} moment */
const indexOf = (moment) => moment.call.number - model.moments[0].call.number;

/** The selected call, or the newest. */
function current() {
  const { moments, selected } = model;
  if (selected === null || !moments.length) return moments.at(-1);
  return moments[Math.min(Math.max(selected - moments[0].call.number, 0), moments.length - 1)];
}

/**
 * The first that passes `test`, going back from `moment`.
 * @param {Moment | undefined} moment
 * @param {(moment: Moment) => boolean} test
 */
function lookBack(moment, test) {
  for (let index = moment ? indexOf(moment) : -1; index >= 0; index--) {
    if (test(model.moments[index])) return model.moments[index];
  }
  return undefined;
}

/** The machine that the chart shows. */
function shownPlace() {
  const chart = lookBack(current(), ({ call }) => call.chart !== null)?.call.chart ?? null;
  if (chart === null) return null;
  return model.place?.path[0].chart === chart ? model.place : placeOf(chart, []);
}

/**
 * What the instance holds after `moment`. A call that never returned has left it as far as anyone knows.
 * @param {Moment | undefined} moment
 */
const heldAfter = (moment) => lookBack(moment, ({ call }) => call.chart !== null && call.outcome !== null)?.after ?? [];

/** @param {Moment} moment */
const heldBefore = (moment) => heldAfter(model.moments[indexOf(moment) - 1]);

/**
 * @param {Placed[]} held
 * @param {Place} place
 */
const leavesIn = (held, place) =>
  held.flatMap((own) => (own.item.is === "leaf" && own.place.key === place.key ? [own.item.node] : []));

/**
 * @param {Placed[]} held
 * @param {Place} place
 */
const activeIn = (held, place) => new Set(leavesIn(held, place).flatMap((leaf) => lineage(place.chart, leaf)));

/** @param {string} verdict */
const isTaken = (verdict) => verdict === "fired" || verdict === "chosen";

/** @param {Moment} moment */
function isIgnored({ call, steps }) {
  /** What a mounted machine ignores, a rule around it may still take. */
  const isLost = (/** @type {Placed} */ { item, place }, /** @type {number} */ index) =>
    ["expired", "dropped"].includes(item.is) ||
    (item.is === "ignored" &&
      (!place.path.length || !steps.slice(index).some(({ item }) => item.is === "rule" && item.verdict === "fired")));
  return (call.outcome === "ignored" && call.kind !== "tick") || steps.some(isLost);
}

/**
 * Whether the trigger of `rule` names an event or a delegate.
 * @param {Rule} rule
 * @param {string} name
 */
const answers = (rule, name) =>
  /^(on|priority|defer|forward|bind) /.test(rule.trigger) &&
  rule.trigger
    .split(/[^\p{L}\p{N}_]+/u)
    .slice(1)
    .includes(name);

/**
 * Whether a call is of that event, or a kept or raised event of that name was taken or lost in it.
 * @param {Moment} moment
 * @param {string} name
 */
function concerns({ call, steps }, name) {
  const names = (/** @type {Placed} */ { item, place }) =>
    item.is === "rule"
      ? item.verdict === "fired" && answers(ruleOf(place.chart, item.rule), name)
      : ["ignored", "expired", "dropped"].includes(item.is) && "text" in item && item.text === name;
  return call.name === name || (!call.isQuiet && steps.some(names));
}

function applyFilter() {
  const { node, event, isIgnored: onlyIgnored } = model.filter;
  const place = shownPlace();
  /** @param {Moment} moment */
  const touches = (moment) =>
    node === null ||
    !place ||
    moment.steps.some((own) => own.place.key === place.key && "node" in own.item && own.item.node === node) ||
    activeIn(moment.after, place).has(node);
  model.shown = model.moments.filter(
    (moment) => (!onlyIgnored || isIgnored(moment)) && (!event || concerns(moment, event)) && touches(moment),
  );
}

/**
 * `Jab › Startup`, for a state of a mounted machine.
 * @param {Place} place
 * @param {number} node
 */
const fullName = (place, node) =>
  [...place.path.map((step) => nameOf(step.chart, step.node)), nameOf(place.chart, node)].join(" › ");
