// Where the page gets its records: from the program, or from the file that it is in.

const FORMAT = 1;

/** @returns {Source} */
function liveSource() {
  /** @param {object} request */
  async function ask(request) {
    const response = await fetch(location.pathname, { method: "POST", body: JSON.stringify(request) });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }
  return {
    isLive: true,
    selected: null,
    ask,
    poll: (poll) => ask({ ask: "poll", ...poll }),
    draw: async (chart, folded) => ({ chart, folded, svg: await ask({ ask: "draw", chart, folded }) }),
  };
}

/** @returns {Recording} */
function readRecording() {
  const text = document.getElementById("recording")?.textContent;
  if (!text) throw new Error("the file ends before its data");
  const recording = JSON.parse(text);
  if (recording?.format !== FORMAT) throw new Error(`its data is not of format ${FORMAT}`);
  for (const list of ["logs", "drawings"]) {
    if (!Array.isArray(recording[list])) throw new Error(`its data has no ${list}`);
  }
  return recording;
}

/** @returns {Source} */
function savedSource() {
  const { overview, logs, drawings, selected } = readRecording();
  return {
    isLive: false,
    selected,
    ask: () => Promise.reject(new Error("a saved recording has no program to ask")),
    async poll({ search, knownCharts, instance, from }) {
      const words = search.toLowerCase().split(/\s+/);
      const instances = overview.instances.filter(({ chart, label }) => {
        const text = `${chart === null ? "" : overview.newCharts[chart].name} ${label}`.toLowerCase();
        return words.every((word) => text.includes(word));
      });
      const log = logs.find((log) => log.instance === instance);
      return {
        overview: {
          ...overview,
          instances,
          matching: instances.length,
          newCharts: overview.newCharts.slice(knownCharts),
        },
        log: log ? { ...log, records: log.records.filter((call) => call.number >= from) } : null,
      };
    },
    // Only the program can lay a chart out, so this takes the smallest drawing that shows all that is wanted.
    async draw(chart, folded) {
      const isHidden = (/** @type {number} */ node) => lineage(chart, node).some((outer) => folded.includes(outer));
      const fitting = drawings.filter((own) => own.chart === chart && own.folded.every(isHidden));
      if (!fitting.length) throw new Error("the file has no drawing of this chart");
      return fitting.reduce((best, own) => (own.svg.length < best.svg.length ? own : best));
    },
  };
}
