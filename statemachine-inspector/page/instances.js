// The list of instances, and the events that the selected one accepts.

/** @param {number} id */
function selectInstance(id) {
  if (id === model.instance) return;
  Object.assign(model, { instance: id, log: null, moments: [], selected: null, place: null });
  model.filter.node = chartView.focus = null;
}

/** @param {Instance} instance */
const typeOf = ({ chart }) => (chart === null ? "Other" : model.charts[chart].name);

/** @param {Instance[]} instances */
function instanceRows(instances) {
  return [...new Set(instances.map(typeOf))].flatMap((type) => [
    make("h2", "", type),
    ...instances
      .filter((instance) => typeOf(instance) === type)
      .map(({ id, label }) => {
        const row = button("instance", "", () => {
          selectInstance(id);
          refresh();
        });
        row.id = `instance-${id}`;
        row.append(make("strong", "", label), make("span", "states"));
        return row;
      }),
  ]);
}

/** @param {Overview} overview */
function instanceNote({ instances, matching, total, refused, forgotten, memory }) {
  const search = field("instance-search").value.trim();
  return [
    total === 0 && "No instance is watched yet.",
    total > 0 && matching === 0 && "No instance has that name.",
    instances.length < matching &&
      `${decimal(instances.length)} of ${decimal(matching)} are listed. Search for others.`,
    !model.source.isLive &&
      !search &&
      instances.length < total &&
      `This file has ${decimal(instances.length)} of ${decimal(total)} instances.`,
    refused > 0 && `${counted(refused, "instance")} found no room in ${decimal(memory / 2 ** 20)} MiB.`,
    forgotten > 0 && `${counted(forgotten, "ended instance")} dropped.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function showInstances() {
  if (!model.overview) return;
  const { instances } = model.overview;
  fill(
    part("instances"),
    instances.map(({ id, chart }) => [id, chart]),
    () => instanceRows(instances),
  );
  for (const { id, chart, leaves, hasEnded, isStale } of instances) {
    const row = part(`instance-${id}`);
    row.setAttribute("aria-current", String(id === model.instance));
    const states = chart === null ? "" : leaves.map((leaf) => nameOf(chart, leaf)).join(", ");
    const known = isStale ? `last seen in ${states}` : hasEnded ? `ended${states && " in "}${states}` : states;
    if (row.lastElementChild) say(row.lastElementChild, known);
  }
  say(part("instance-note"), instanceNote(model.overview));

  const [instance, events] = [model.instance, model.log?.events ?? []];
  part("sending").hidden = !events.length;
  fill(part("events"), [instance, events], () =>
    events.map((title, event) =>
      Object.assign(
        button("", title, () => command({ ask: "send", instance, event })),
        { title },
      ),
    ),
  );
}
