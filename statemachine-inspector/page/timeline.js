// The calls side by side, with a lane for each region under them.

const LANE_NAMES_WIDTH = 112;

/** The number of the call at the right edge, or null for the newest. */
const timeline = { end: /** @type {number | null} */ (null) };

/** @param {Moment} moment */
const widthOf = ({ call }) => (call.isQuiet ? 38 : 84);

/**
 * The place among the shown calls of the last one that is not after `number`.
 * @param {number | null} number
 */
const shownIndex = (number) => model.shown.findLastIndex(({ call }) => number === null || call.number <= number);

/**
 * The first of the calls that fit up to the one at `last`.
 * @param {number} last
 */
function firstThatFits(last) {
  let [first, room] = [last + 1, part("timeline").clientWidth - LANE_NAMES_WIDTH];
  while (first > 0 && (room -= widthOf(model.shown[first - 1])) >= 0) first--;
  return first;
}

function visibleCalls() {
  let last = shownIndex(timeline.end);
  while (last + 1 < model.shown.length && firstThatFits(last + 1) === 0) last++;
  return model.shown.slice(firstThatFits(last), last + 1);
}

/**
 * An end of the timeline that shows a call with some of what follows it.
 * @param {number} number
 */
const endNear = (number) => model.shown[Math.min(shownIndex(number) + 4, model.shown.length - 1)]?.call.number ?? null;

/** @param {Moment | undefined} moment */
function select(moment) {
  if (!moment) return;
  const visible = visibleCalls();
  timeline.end = visible.includes(moment) ? visible[visible.length - 1].call.number : endNear(moment.call.number);
  model.selected = moment.call.number;
  showTab("why");
}

function followNow() {
  model.selected = timeline.end = null;
  render();
}

/** @param {1 | -1} direction */
function stepThroughCalls(direction) {
  const number = current()?.call.number ?? 0;
  select(
    direction > 0
      ? model.shown.find(({ call }) => call.number > number)
      : model.shown.findLast(({ call }) => call.number < number),
  );
}

/**
 * A tick in which only rules without a target have fired is handled, as is one in which none has.
 * @param {Moment} moment
 */
function outcomeOf({ call, steps }) {
  const loss = steps.find(({ item }) => item.is === "expired" || item.is === "dropped")?.item.is;
  return call.outcome === "handled" && loss ? loss : (call.outcome ?? "unfinished");
}

/**
 * What sets a tick apart: the first rule that has fired in it, or the event that it has lost.
 * @param {Moment} moment
 */
function titleOf({ call, steps }) {
  for (const { item, place } of call.kind === "tick" || call.chart === null ? steps : []) {
    if (item.is === "expired" || item.is === "dropped" || item.is === "signal") return item.text;
    if (item.is === "rule" && item.verdict === "fired") return ruleOf(place.chart, item.rule).trigger;
  }
  return call.name;
}

/**
 * @param {HTMLElement} cell
 * @param {number} row
 * @param {number} column
 */
function inGrid(cell, row, column, columns = 1) {
  cell.style.gridArea = `${row} / ${column} / span 1 / span ${columns}`;
  return cell;
}

/** @param {Moment} moment */
function callCell(moment) {
  const { isQuiet, calls, frame, time, followsGap, number } = moment.call;
  const when =
    time === frame ? decimal(frame) : `${decimal(frame)} · ${time.toLocaleString("en", { maximumFractionDigits: 2 })}`;
  const cell = isQuiet
    ? make("div", "call quiet", `×${calls < 1000 ? calls : `${Math.floor(calls / 1000)}k`}`)
    : make(
        "div",
        `call ${outcomeOf(moment)}`,
        make("small", "", when),
        make("strong", "", titleOf(moment)),
        make("small", "outcome", outcomeOf(moment)),
      );
  cell.classList.toggle("gap", followsGap);
  cell.title = isQuiet
    ? `${counted(calls, "tick")} in which nothing changed`
    : `${titleOf(moment)}, at tick ${decimal(frame)} and time ${decimal(time)}`;
  cell.dataset.number = String(number);
  return cell;
}

/**
 * The machine and each region, with the state in which its line of active states ends at each of `moments`.
 * @param {Place} place
 * @param {Moment[]} moments
 */
function lanes(place, moments) {
  const { nodes } = model.charts[place.chart];
  const isLane = (/** @type {number} */ node) =>
    nodes[node].kind !== "conduit" && (node === 0 || nodes[nodes[node].parent ?? 0].kind === "parallel");
  const tips = moments.map((moment) => {
    const active = [...activeIn(heldAfter(moment), place)].sort((first, second) => first - second);
    return new Map(active.map((node) => [lineage(place.chart, node).find(isLane), node]));
  });
  const all = [...nodes.keys()].filter(isLane).map((lane) => ({ lane, states: tips.map((own) => own.get(lane)) }));
  return all.filter(({ lane, states }) => lane === 0 || states.some((state) => state !== undefined));
}

/**
 * @param {Place} place
 * @param {Moment[]} moments
 */
function laneCells(place, moments) {
  return lanes(place, moments).flatMap(({ lane, states }, row) => {
    const cells = [inGrid(make("div", "lane", nameOf(place.chart, lane)), row + 2, 1)];
    for (let [start, end] = [0, 1]; end <= states.length; end++) {
      const state = states[start];
      if (end < states.length && states[end] === state) continue;
      if (state !== undefined) {
        const cell = Object.assign(make("div", "stay", nameOf(place.chart, state)), {
          title: nameOf(place.chart, state),
        });
        cell.style.setProperty("--hue", String((state * 137.5) % 360));
        cells.push(inGrid(cell, row + 2, start + 2, end - start));
      }
      start = end;
    }
    return cells;
  });
}

function showMarks() {
  const canvas = typed("marks", HTMLCanvasElement);
  const [pen, style] = [canvas.getContext("2d"), getComputedStyle(canvas)];
  Object.assign(canvas, { width: canvas.clientWidth * devicePixelRatio, height: 1 });
  if (!pen) return;
  // What went wrong is drawn over the rest.
  for (const outcome of ["transitioned", "deferred", "ignored", "expired", "dropped", "faulted", "unfinished"]) {
    pen.fillStyle = style.getPropertyValue(`--${outcome}`);
    model.shown.forEach((moment, index) => {
      const x = (index / Math.max(model.shown.length - 1, 1)) * (canvas.width - 2);
      if (outcomeOf(moment) === outcome) pen.fillRect(Math.round(x), 0, 2, 1);
    });
  }
}

/** @param {Place | null} place */
function showFilters(place) {
  const [states, events] = [typed("state-filter", HTMLSelectElement), typed("event-filter", HTMLSelectElement)];
  const nodes = place ? model.charts[place.chart].nodes : [];
  fill(states, place?.chart ?? null, () => [
    new Option("Any state", ""),
    ...nodes.flatMap(({ name, kind }, node) =>
      node > 0 && kind !== "conduit" ? [new Option(name, String(node))] : [],
    ),
  ]);
  const seen = model.moments.flatMap(({ call }) =>
    call.kind === "event" || call.kind === "delegate" ? [call.name] : [],
  );
  const names = [...new Set([...seen, model.filter.event])].filter(Boolean).sort();
  fill(events, names, () => [new Option("Any event", ""), ...names.map((name) => new Option(name))]);
  for (const [element, value] of /** @type {const} */ ([
    [states, String(model.filter.node ?? "")],
    [events, model.filter.event],
  ])) {
    if (element.value !== value) element.value = value;
  }
}

function timelineNote() {
  const [first, dropped] = [model.moments[0]?.call.number ?? 0, model.log?.dropped ?? 0];
  const cap = `${decimal((model.overview?.memory ?? 0) / 2 ** 20)} MiB`;
  return [
    model.moments.length > 0 && !model.shown.length && "No call passes the filter.",
    model.isHeld && "The timeline has stopped, to keep the selected call. Now brings the newer ones.",
    first > 0 &&
      dropped >= first &&
      `The oldest ${counted(first, "record")} of this instance had to be dropped, to stay within ${cap}.`,
    first > dropped && `The oldest ${counted(first, "record")} of this instance are left out here.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function showTimeline() {
  const [place, visible, grid, now] = [shownPlace(), visibleCalls(), part("timeline"), current()];
  fill(grid, [model.instance, place, model.selected, visible.map(({ call }) => [call.number, call.calls])], () => {
    const cells = [
      ...visible.map((moment, column) => inGrid(callCell(moment), 1, column + 2)),
      ...(place && visible.length ? laneCells(place, visible) : []),
    ];
    const rows = cells.filter((cell) => cell.className === "lane").length + 1;
    grid.style.gridTemplateColumns = [LANE_NAMES_WIDTH, ...visible.map(widthOf)].map((width) => `${width}px`).join(" ");
    if (now && model.selected !== null && visible.includes(now)) {
      const cursor = make("div", "cursor");
      cursor.style.gridArea = `1 / ${visible.indexOf(now) + 2} / span ${rows}`;
      cells.push(cursor);
    }
    return [
      inGrid(make("div", "legend", "tick · time", make("br", ""), "call", make("br", ""), "outcome"), 1, 1),
      ...cells,
    ];
  });
  Object.assign(field("position"), { max: Math.max(model.shown.length - 1, 0), value: shownIndex(model.selected) });
  part("now").setAttribute("aria-pressed", String(model.selected === null));
  say(part("timeline-note"), timelineNote());
  showFilters(place);
  showMarks();
}

function setUpTimeline() {
  const grid = part("timeline");
  // While the calls move, a click could end on another than it began on.
  grid.onpointerdown = ({ clientX }) => {
    const cells = [...grid.querySelectorAll(".call")].filter((cell) => cell instanceof HTMLElement);
    const cell = cells.find(
      (own) => clientX >= own.getBoundingClientRect().left && clientX <= own.getBoundingClientRect().right + 2,
    );
    select(model.moments.find(({ call }) => String(call.number) === cell?.dataset.number));
  };
  grid.onwheel = ({ deltaX, deltaY }) => {
    if (!deltaX && grid.scrollHeight > grid.clientHeight) return;
    const last = shownIndex(visibleCalls().at(-1)?.call.number ?? null) + Math.sign(deltaX || deltaY);
    timeline.end = model.shown[last]?.call.number ?? timeline.end;
    render();
  };
  part("earlier").onclick = () => stepThroughCalls(-1);
  part("later").onclick = () => stepThroughCalls(1);
  part("now").onclick = followNow;
  field("position").oninput = () => select(model.shown[field("position").valueAsNumber]);
  field("frame").onchange = () => {
    const frame = field("frame").valueAsNumber;
    if (Number.isNaN(frame)) return;
    const reached = model.shown.filter(({ call }) => call.frame >= frame);
    select(
      reached.find(({ call }) => call.frame === frame && call.kind !== "tick") ?? reached[0] ?? model.shown.at(-1),
    );
    field("frame").blur();
  };
  for (const id of ["state-filter", "event-filter", "ignored-filter"]) {
    part(id).onchange = () => {
      const [node, event] = ["state-filter", "event-filter"].map((own) => typed(own, HTMLSelectElement).value);
      model.filter = { node: node ? Number(node) : null, event, isIgnored: field("ignored-filter").checked };
      part(id).blur();
      applyFilter();
      timeline.end = model.selected === null ? null : endNear(model.selected);
      render();
    };
  }
  new ResizeObserver(render).observe(grid);
}
