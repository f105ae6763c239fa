// What the program sends. `src/protocol.rs` and `src/charts.rs` write these.

interface ChartNode {
  name: string;
  kind: "leaf" | "compound" | "parallel" | "final" | "conduit";
  parent: number | null;
  mounted: string | null;
  hooks: [string, string][];
}

interface Rule {
  id: number;
  node: number;
  trigger: string;
  guard: string | null;
  attempt: string | null;
  target: string | null;
  value: string | null;
  action: string | null;
  isQuery: boolean;
  isCheck: boolean;
  file: string;
  line: number;
}

interface Chart {
  name: string;
  nodes: ChartNode[];
  rules: Rule[];
  firstFolds: number[];
}

interface Tally {
  counts: number[];
  stateBreaks: number[];
  ruleBreaks: number[];
}

interface Instance {
  id: number;
  label: string;
  chart: number | null;
  leaves: number[];
  hasEnded: boolean;
  /** It has had calls since, while the recording was frozen. */
  isStale: boolean;
}

interface Overview {
  instances: Instance[];
  matching: number;
  total: number;
  refused: number;
  forgotten: number;
  memory: number;
  isFrozen: boolean;
  isPausing: boolean;
  hit: [instance: number, record: number] | null;
  breaksOnly: number | null;
  newCharts: Chart[];
  tallies: Tally[];
}

type Item =
  | { is: "into"; node: number; chart: number }
  | { is: "out" }
  | { is: "rule"; rule: number; verdict: string }
  | { is: "exited" | "entered" | "suspended" | "resumed"; node: number }
  | { is: "transition"; from: number; to: number }
  | {
      is: "argument" | "context" | "offered" | "ignored" | "expired" | "dropped" | "fault" | "signal" | "kept";
      text: string;
    }
  | { is: "leaf"; node: number }
  | { is: "clock"; node: number; time: number }
  | { is: "data"; node: number; text: string }
  | { is: "left"; time: number };

interface Call {
  number: number;
  kind: "tick" | "event" | "delegate" | "other";
  name: string;
  dt: number | null;
  chart: number | null;
  outcome: string | null;
  frame: number;
  time: number;
  calls: number;
  isQuiet: boolean;
  isCut: boolean;
  followsGap: boolean;
  steps: Item[];
  after: Item[];
}

interface Log {
  instance: number;
  records: Call[];
  dropped: number;
  events: string[] | null;
}

interface Poll {
  search: string;
  knownCharts: number;
  instance: number | null;
  from: number;
}

interface Drawing {
  chart: number;
  folded: number[];
  svg: string;
}

interface Recording {
  format: number;
  selected: number | null;
  logs: Log[];
  overview: Overview;
  drawings: Drawing[];
}

// What the page makes of it.

/** The program, or a saved recording. */
interface Source {
  isLive: boolean;
  selected: number | null;
  poll(poll: Poll): Promise<{ overview: Overview; log: Log | null }>;
  draw(chart: number, folded: number[]): Promise<Drawing>;
  ask(request: object): Promise<unknown>;
}

/** The instance's own machine, or one that is mounted in it. */
interface Place {
  chart: number;
  /** The states that it is mounted in, each with its chart. */
  path: { chart: number; node: number }[];
  key: string;
}

interface Placed {
  place: Place;
  item: Item;
}

interface Moment {
  call: Call;
  steps: Placed[];
  after: Placed[];
}

interface Filter {
  node: number | null;
  event: string;
  isIgnored: boolean;
}
