// Asks the source for news, and has each part of the page show it.

const POLL_INTERVAL = 120;

const page = { isConnected: true, isPolling: false, wantsPoll: false, lastHit: "", complaints: 0 };

/** @param {string} text */
function complain(text) {
  const number = ++page.complaints;
  say(part("trouble"), text);
  setTimeout(() => number === page.complaints && say(part("trouble"), ""), 6000);
}

/** @param {unknown} error */
function fail(error) {
  const cause = error instanceof Error ? error.message : String(error);
  if (model.source.isLive && !document.body.hasAttribute("data-saved")) return complain(cause);
  if (document.querySelector(".damaged")) return;
  const message = make(
    "div",
    "damaged",
    make("h1", "", "This recording is damaged"),
    make("p", "", `It cannot be shown: ${cause}. Save it again.`),
  );
  message.role = "alert";
  for (const child of document.body.children) if (child instanceof HTMLElement) child.hidden = true;
  document.body.append(message);
}

/** @param {object} request */
function command(request) {
  model.source.ask(request).then(refresh, fail);
}

/** @param {"why" | "rules"} name */
function showTab(name) {
  for (const tab of ["why", "rules"]) {
    part(tab).hidden = tab !== name;
    part(`${tab}-tab`).setAttribute("aria-selected", String(tab === name));
  }
  render();
}

function showStatus() {
  const { isFrozen, isPausing, hit } = model.overview ?? {};
  const frozen = `${hit ? "Frozen at a breakpoint" : "Frozen"}; ${isPausing ? "the program waits" : "the program goes on unrecorded"}`;
  const [tone, text] = !model.source.isLive
    ? ["ignored", "Saved recording"]
    : !page.isConnected
      ? ["faulted", "The program has ended"]
      : isFrozen
        ? ["deferred", frozen]
        : ["transitioned", "Recording"];
  part("status").className = `pill ${tone}`;
  say(part("status"), text);
  say(part("freeze"), isFrozen ? "Resume" : "Freeze");
  for (const id of ["freeze", "save"]) typed(id, HTMLButtonElement).disabled = !page.isConnected;
}

function render() {
  try {
    applyFilter();
    showStatus();
    showInstances();
    showChart();
    showTimeline();
    if (part("rules").hidden) showWhy();
    else showRules();
  } catch (error) {
    fail(error);
  }
}

/** @returns {Promise<void>} */
async function poll() {
  const { instance } = model;
  model.isHeld &&= model.selected !== null;
  const from = model.isHeld ? Number.MAX_SAFE_INTEGER : (model.moments.at(-1)?.call.number ?? 0);
  const { overview, log } = await model.source.poll({
    search: field("instance-search").value,
    knownCharts: model.charts.length,
    instance,
    from,
  });
  model.charts.push(...overview.newCharts);
  model.overview = overview;
  if (log && instance === model.instance) takeLog(log);

  const hit = String(overview.hit) === page.lastHit ? null : overview.hit;
  const wanted = hit?.[0] ?? model.instance ?? model.source.selected ?? overview.instances.at(0)?.id ?? null;
  if (wanted !== null && wanted !== instance) {
    selectInstance(wanted);
    timeline.end = null;
    return poll();
  }
  if (hit && model.isHeld) {
    model.selected = null;
    return poll();
  }
  page.lastHit = String(overview.hit);
  if (hit) {
    applyFilter();
    select(model.moments.find(({ call }) => call.number === hit[1]));
  }
}

/** Only one poll is under way at a time, so that each adds to what the last has brought. */
async function refresh() {
  page.wantsPoll = true;
  if (page.isPolling) return;
  page.isPolling = true;
  while (page.wantsPoll) {
    page.wantsPoll = false;
    try {
      await poll();
      page.isConnected = true;
    } catch (error) {
      page.isConnected = false;
      if (!model.source.isLive) fail(error);
    }
  }
  page.isPolling = false;
  render();
}

async function saveRecording() {
  const place = shownPlace();
  const folding = place && { chart: place.chart, folded: [...foldsOf(place.chart)] };
  const text = String(await model.source.ask({ ask: "save", instance: model.instance, folding }));
  const href = URL.createObjectURL(new Blob([text], { type: "text/html" }));
  Object.assign(make("a", ""), { href, download: "recording.html" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** @param {KeyboardEvent} event */
function handleKey(event) {
  const isTyping = event.target instanceof HTMLInputElement && ["search", "number"].includes(event.target.type);
  if (isTyping || event.target instanceof HTMLSelectElement || event.altKey || event.ctrlKey || event.metaKey) return;
  const action = {
    ArrowLeft: () => stepThroughCalls(-1),
    ArrowRight: () => stepThroughCalls(1),
    Home: () => select(model.shown.at(0)),
    End: followNow,
    "/": () => field("state-search").select(),
  }[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

addEventListener("DOMContentLoaded", async () => {
  try {
    if (document.body.hasAttribute("data-saved")) model.source = savedSource();
  } catch (error) {
    return fail(error);
  }
  setUpCamera();
  setUpChart();
  setUpTimeline();
  addEventListener("keydown", handleKey);
  field("instance-search").oninput = refresh;
  part("why-tab").onclick = () => showTab("why");
  part("rules-tab").onclick = () => showTab("rules");
  part("save").onclick = () => saveRecording().catch(fail);
  part("freeze").onclick = () => {
    if (model.overview?.isFrozen) model.selected = timeline.end = null;
    command({ ask: model.overview?.isFrozen ? "resume" : "freeze" });
  };
  showTab("why");
  await refresh();
  while (model.source.isLive) {
    await new Promise((resolve) => setTimeout(resolve, page.isConnected ? POLL_INTERVAL : 2000));
    await refresh();
  }
});
