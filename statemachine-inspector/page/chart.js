// The chart: it is drawn by the program, and folded and lit here.

const chartView = {
  /** By chart. @type {Map<number, Set<number>>} */
  folds: new Map(),
  /** The chart and the folds that were last asked for. */
  wanted: "",
  isDrawing: false,
  /** @type {number | null} */
  drawn: null,
  /** The state that was searched for or clicked. @type {number | null} */
  focus: null,
  /** Where the camera goes once the drawing is there. @type {number | null} */
  destination: null,
};

/** @param {number} chart */
function foldsOf(chart) {
  const folds = chartView.folds.get(chart) ?? new Set(model.charts[chart].firstFolds);
  chartView.folds.set(chart, folds);
  return folds;
}

/** @param {string} selector */
const inChart = (selector) =>
  [...part("canvas").querySelectorAll(selector)].filter((own) => own instanceof SVGGraphicsElement);

/** @param {number} node */
function areaOf(node) {
  const body = inChart(`.box[data-node="${node}"] .body`).at(0);
  return body && DOMRect.fromRect(body.getBBox());
}

/** @param {number} chart */
async function drawChart(chart) {
  const folded = [...foldsOf(chart)].sort((first, second) => first - second);
  const wanted = `${chart}:${folded}`;
  if (wanted === chartView.wanted) return;
  Object.assign(chartView, { wanted, isDrawing: true });
  const drawing = await model.source.draw(chart, folded);
  if (wanted !== chartView.wanted) return;
  chartView.isDrawing = false;
  const picture = new DOMParser().parseFromString(drawing.svg, "image/svg+xml").documentElement;
  if (!(picture instanceof SVGSVGElement)) throw new Error("the drawing of the chart is not SVG");
  part("canvas").replaceChildren(picture);
  for (const node of folded) if (!drawing.folded.includes(node)) cover(picture, chart, node);
  for (const head of inChart(".head")) addButtons(head, chart, Number(head.dataset.node));
  if (chartView.drawn !== chart && camera.mode === "free") camera.mode = "follow";
  chartView.drawn = chart;
  showChart();
}

/**
 * Folds a state without laying the chart out anew.
 * @param {SVGSVGElement} picture
 * @param {number} chart
 * @param {number} node
 */
function cover(picture, chart, node) {
  const isInside = (/** @type {string | undefined} */ inner) => lineage(chart, Number(inner)).includes(node);
  const own = inChart(`[data-node="${node}"]`);
  for (const element of inChart("[data-node]")) if (isInside(element.dataset.node)) element.remove();
  for (const arrow of inChart("[data-from]"))
    if (isInside(arrow.dataset.from) && isInside(arrow.dataset.to)) arrow.remove();
  own.forEach((element) => element.classList.add("folded", "covering"));
  picture.append(...own);
}

/**
 * @param {SVGGraphicsElement} head
 * @param {number} chart
 * @param {number} node
 */
function addButtons(head, chart, node) {
  const [area, { kind, mounted }] = [areaOf(node), model.charts[chart].nodes[node]];
  if (!area || node === 0) return;
  head.append(figure("circle", { class: "breakpoint", cx: area.x + 1, cy: area.y + 1, r: 5 }));
  if (!mounted && kind !== "compound" && kind !== "parallel") return;
  const folds = foldsOf(chart);
  const [title, sign] = mounted
    ? [`Step into ${mounted}`, "M5 5l6 6M11 6v5h-5"]
    : folds.has(node)
      ? ["Unfold", "M4 8h8M8 4v8"]
      : ["Fold", "M4 8h8"];
  const tool = figure(
    "g",
    { class: "tool", transform: `translate(${area.x + area.width - 22} ${area.y + 7})` },
    figure("rect", { width: 16, height: 16, rx: 4 }),
    figure("path", { d: sign }),
    figure("title", {}, title),
  );
  tool.addEventListener("click", (event) => {
    event.stopPropagation();
    if (mounted) return stepInto(node);
    if (!folds.delete(node)) folds.add(node);
    if (camera.mode !== "fit") chartView.destination = node;
    render();
  });
  head.append(tool);
}

/**
 * The program tells of a mounted machine only once that has run.
 * @param {number} node
 */
function stepInto(node) {
  const outer = shownPlace();
  if (!outer) return;
  const path = [...outer.path, { chart: outer.chart, node }];
  const isInner = (/** @type {Placed} */ { place }) => placeOf(place.chart, path).key === place.key;
  const seen = model.moments.findLast(({ steps, after }) => steps.some(isInner) || after.some(isInner));
  const written = model.charts[outer.chart].nodes[node].mounted?.split("<")[0].split("::").at(-1);
  const chart =
    (seen && [...seen.steps, ...seen.after].find(isInner)?.place.chart) ??
    model.charts.findIndex((own) => own.name === written);
  if (chart < 0) return complain(`${written} has not run yet, so its chart is not known.`);
  goTo(placeOf(chart, path));
}

/** @param {Place | null} place */
function goTo(place) {
  model.place = place?.path.length ? place : null;
  model.filter.node = chartView.focus = null;
  render();
}

/**
 * Unfolds the way to a state, and looks at it.
 * @param {Place} place
 * @param {number} node
 */
function reveal(place, node) {
  if (place.key !== shownPlace()?.key) goTo(place);
  for (const outer of lineage(place.chart, node).slice(1)) foldsOf(place.chart).delete(outer);
  chartView.focus = chartView.destination = node;
  render();
}

/**
 * The rules that were tried in a call, with or without success.
 * @param {Moment | undefined} moment
 * @param {Place} place
 * @param {boolean} wasTaken
 */
function tried(moment, place, wasTaken) {
  const steps = moment?.steps.filter((step) => step.place.key === place.key) ?? [];
  return steps.flatMap(({ item }) => (item.is === "rule" && isTaken(item.verdict) === wasTaken ? [item.rule] : []));
}

/** @param {Place} place */
function lightChart(place) {
  const moment = current();
  const leaves = leavesIn(heldAfter(moment), place);
  const active = activeIn(heldAfter(moment), place);
  const moved = lookBack(moment, ({ steps }) =>
    steps.some((own) => own.item.is === "transition" && own.place.key === place.key),
  );
  const taken = [...tried(moved, place, true), ...tried(moment, place, true)];
  const refused = model.selected === null ? [] : tried(moment, place, false);
  const breaks = model.overview?.tallies[place.chart];
  for (const element of inChart("[data-node]")) {
    const node = Number(element.dataset.node);
    element.classList.toggle("active", node > 0 && active.has(node));
    element.classList.toggle("focus", node === chartView.focus);
    element.classList.toggle("breaks", breaks?.stateBreaks.includes(node) ?? false);
    const inside = element.querySelector(".inside");
    if (!(inside instanceof SVGElement)) continue;
    inside.dataset.size ??= inside.textContent ?? "";
    const names = leaves
      .filter((leaf) => lineage(place.chart, leaf).includes(node))
      .map((leaf) => nameOf(place.chart, leaf))
      .join(", ");
    say(inside, names.length > 16 ? `${names.slice(0, 15)}…` : names || inside.dataset.size);
  }
  for (const element of inChart("[data-rules]")) {
    const rules = element.dataset.rules?.split(" ").map(Number) ?? [];
    element.classList.toggle(
      "taken",
      rules.some((rule) => taken.includes(rule)),
    );
    element.classList.toggle(
      "refused",
      rules.some((rule) => refused.includes(rule)),
    );
  }
}

/**
 * The box of the state that the last call with a transition has entered first, or else of the first active one.
 * @param {Place} place
 */
function sceneOfAction(place) {
  const isMove = (/** @type {Placed} */ step) => step.item.is === "transition" && step.place.key === place.key;
  const move = lookBack(current(), ({ steps }) => steps.some(isMove))?.steps.find(isMove)?.item;
  const leaf = move?.is === "transition" ? move.to : leavesIn(heldAfter(current()), place).at(0);
  return lineage(place.chart, leaf ?? null)
    .map(areaOf)
    .find(Boolean);
}

/** @param {Place} place */
function crumbs(place) {
  const outer = place.path.flatMap(({ chart, node }, depth) => [
    button("link", model.charts[chart].name, () => goTo(placeOf(chart, place.path.slice(0, depth)))),
    ` › ${nameOf(chart, node)} › `,
  ]);
  return [...outer, make("strong", "", model.charts[place.chart].name)];
}

function showChart() {
  const place = shownPlace();
  part("canvas").hidden = !place;
  fill(part("crumbs"), place, () => (place ? crumbs(place) : []));
  const isIdle = place?.path.length && !leavesIn(heldAfter(current()), place).length;
  const emptiness = model.moments.length
    ? "A machine that is built at run time has no chart."
    : "No call has been recorded yet.";
  say(part("chart-note"), !place ? emptiness : isIdle ? "This machine is not running at the selected call." : "");
  if (!place) return;
  fill(part("state-names"), place.chart, () =>
    model.charts[place.chart].nodes.slice(1).map(({ name }) => new Option(name)),
  );
  drawChart(place.chart).catch(fail);
  if (chartView.drawn !== place.chart) return;
  lightChart(place);
  aimCamera(sceneOfAction(place));
  if (chartView.destination === null || chartView.isDrawing) return;
  const area = areaOf(chartView.destination);
  if (area) lookAt(area);
  chartView.destination = null;
}

function setUpChart() {
  part("viewport").onclick = ({ target }) => {
    const owner = target instanceof Element && !camera.hasDragged ? target.closest("[data-node], [data-from]") : null;
    if (!(owner instanceof SVGElement)) return;
    chartView.focus = Number(owner.dataset.node ?? owner.dataset.from);
    showRulesOf(chartView.focus);
  };
  part("unfold").onclick = () => {
    const place = shownPlace();
    if (place) foldsOf(place.chart).clear();
    render();
  };
  const search = field("state-search");
  search.oninput = () => {
    const [place, text] = [shownPlace(), search.value.trim().toLowerCase()];
    const names = place && text ? model.charts[place.chart].nodes.map(({ name }) => name.toLowerCase()) : [];
    const found = names.includes(text) ? names.indexOf(text) : names.findIndex((name) => name.includes(text));
    search.classList.toggle("unknown", Boolean(text) && found < 0);
    if (place && found >= 0) reveal(place, found);
  };
}
