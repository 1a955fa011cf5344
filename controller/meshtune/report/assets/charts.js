// The charts. Trials of one kind share a trace, since Plotly's cost goes by traces more than by points.

const MARKERS = 600;
const SLICES = 6;
const KINDS = ["infeasible", "surrogate", "stopped", "failed", "paused", "running", "complete"];

const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);
const kindOf = (trial) => (trial.infeasible && trial.kind === "complete" ? "infeasible" : trial.kind);
const best = trials[study.best];
const ranked = trials.filter((t) => t.score !== undefined).sort((a, b) => study.sign * (a.score - b.score));
const improvements = ranked.filter((t) => t.improves).reverse();
const shown = sample(ranked);

/** At most MARKERS of them: the first ones, and an even share of the rest. */
function sample(list) {
  const head = MARKERS / 4, stride = Math.ceil((list.length - head) / (MARKERS - head));
  return list.filter((_, i) => i < head || (i - head) % stride === 0);
}

function byKind(list, trace) {
  return KINDS.map((kind) => [kind, list.filter((t) => kindOf(t) === kind)])
    .filter(([, members]) => members.length)
    .map(([kind, members]) => ({ name: kind, legendgroup: kind, ...trace(members, colour(kind)) }));
}

function markers(list, x, y, marker = {}) {
  return { mode: "markers", x: list.map(x), y: list.map(y), customdata: list.map((t) => t.number), marker };
}

function scores(list, x) {
  const size = list.length > 200 ? 5 : 7;
  return byKind(list, (members, color) => markers(members, x, (t) => t.score, { color, size, opacity: 0.65 }));
}

function lines(list, line) {
  const joined = (part) => list.flatMap((trial) => [...part(trial), null]);
  return {
    mode: "lines",
    line: { ...line, simplify: false },
    x: joined((t) => t.curve[0]),
    y: joined((t) => t.curve[1]),
    customdata: joined((t) => t.curve[0].map(() => t.number)),
  };
}

function scoreAxis() {
  const scale = $("scale")?.value, axis = { title: label(study.metric), type: scale === "log" ? "log" : "linear" };
  if (scale !== "better") return axis;
  const ends = [ranked[0].score, ranked[ranked.length >> 1].score].sort((a, b) => a - b);
  const margin = (ends[1] - ends[0]) / 15;
  return margin ? { ...axis, range: [ends[0] - margin, ends[1] + margin] } : axis;
}

async function draw(chart, traces, x = {}, y = {}, more = {}) {
  const axis = ({ title, ...rest }) => ({
    title: { text: title, standoff: 8 }, gridcolor: colour("rule"), zeroline: false, automargin: true,
    exponentformat: "e", minorloglabels: "complete", ...rest,
  });
  const layout = {
    xaxis: axis(x),
    yaxis: axis(y),
    font: { family: "system-ui, sans-serif", size: 12, color: colour("quiet") },
    margin: { l: 56, r: 12, t: 28, b: 40 },
    showlegend: true,
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
    hovermode: "closest",
    ...more,
  };
  const fresh = !chart.data;
  const config = { responsive: true, displaylogo: false, modeBarButtons: [["resetScale2d"]] };
  await Plotly.react(chart, traces.map((t) => ({ hoverinfo: "none", ...t })), layout, config);
  if (!fresh || chart.closest("dialog")) return;
  chart.on("plotly_hover", ({ points, event }) => showTip(trials[points[0].customdata], event));
  chart.on("plotly_unhover", () => ($("tip").hidden = true));
  chart.on("plotly_click", ({ points }) => showTrial(trials[points[0].customdata]));
}

function showTip(trial, { clientX, clientY }) {
  const tip = Object.assign($("tip"), { textContent: `Trial ${trial.number}\n${facts(trial)}`, hidden: false });
  tip.style.left = "0";
  tip.style.left = `${Math.min(clientX + 14, innerWidth - tip.offsetWidth - 20)}px`;
  tip.style.top = `${Math.min(clientY + 14, innerHeight - tip.offsetHeight - 8)}px`;
}

function drawProgress(chart, x, title) {
  const end = trials.reduce((last, t) => Math.max(last, x(t) || 0), 0);
  const steps = markers(improvements, x, (t) => t.score, { color: colour("best"), size: 7 });
  const staircase = {
    name: "best so far", mode: "lines", hoverinfo: "skip", line: { shape: "hv", color: colour("best"), width: 2 },
    x: [...steps.x, end], y: [...steps.y, best?.score],
  };
  const traces = [...scores(shown, x), staircase, { ...steps, showlegend: false }];
  return draw(chart, traces, { title, rangemode: "tozero" }, scoreAxis());
}

function drawByEpochs() {
  return drawProgress($("by-epochs"), (t) => t.spent, $("epochs") ? "epochs spent" : "trials with a score");
}

function drawByTime() {
  const longest = trials.reduce((last, t) => Math.max(last, t.at ?? 0), 0);
  const [unit, seconds] = longest > 3 * 3600 ? ["hours", 3600] : longest > 180 ? ["minutes", 60] : ["seconds", 1];
  return drawProgress($("by-time"), (t) => t.at / seconds, unit);
}

function drawCurves() {
  const drawn = trials.filter((t) => t.curve[0].length);
  const opacity = Math.max(0.25, Math.min(0.7, 5 / Math.sqrt(drawn.length)));
  const cut = sample(drawn.filter((t) => t.state === "stopped" || t.state === "failed"));
  const cross = (members, color) => ({
    ...markers(members, (t) => t.curve[0].at(-1), (t) => t.curve[1].at(-1), { symbol: "x-thin", size: 6, line: { color, width: 1.5 } }),
    showlegend: false,
  });
  const traces = [
    ...byKind(drawn, (members, color) => ({ ...lines(members, { color, width: 1 }), opacity })),
    ...(best ? [{ ...lines([best], { color: colour("best"), width: 3 }), name: `best (trial ${best.number})` }] : []),
    ...byKind(cut, cross),
  ];
  return draw($("curves"), traces, { title: "epoch" }, scoreAxis());
}

function drawOneCurve(trial) {
  const trace = (t, name, color) => ({ ...lines([t], { color, width: 2 }), name, hoverinfo: "x+y" });
  const traces = [trace(trial, `trial ${trial.number}`, colour(trial.kind))];
  if (best && best !== trial) traces.push(trace(best, "best", colour("best")));
  return draw($("trial-curve"), traces, { title: "epoch" }, { title: label(study.metric) });
}

function drawMesh() {
  const sized = trials.filter((t) => t.frame !== undefined), number = (t) => t.number;
  const size = (name, dash) => ({
    ...markers(sized.filter((t) => t[name] !== undefined), number, (t) => t[name]),
    name, mode: "lines", line: { shape: "hv", color: colour("paused"), width: 1.5, dash },
  });
  const found = sized.filter((t) => t.improves);
  const steps = [...new Set(found.map((t) => t.origin))].map((origin) => ({
    ...markers(found.filter((t) => t.origin === origin), number, (t) => t.frame, { size: 9 }),
    name: label(origin),
  }));
  const palette = { colorway: ["paused", "paused", "best", "complete", "stopped", "surrogate", "running", "failed"].map(colour) };
  const traces = [size("frame", "solid"), size("mesh", "dot"), ...steps];
  return draw($("mesh"), traces, { title: "trial" }, { title: "share of a range", type: "log" }, palette);
}

/** Where each trial lies along an axis. A category's values lie at their indices. */
function placing(axis) {
  if (!axis.choices) return { at: (trial) => valueOn(axis, trial) };
  const used = new Set(ranked.map((trial) => JSON.stringify(valueOn(axis, trial))));
  const choices = axis.choices.filter((choice) => used.has(JSON.stringify(choice)));
  const index = new Map(choices.map((choice, i) => [JSON.stringify(choice), i]));
  const tickvals = [...choices.keys()].filter((i) => i % Math.ceil(choices.length / 12) === 0);
  const ticks = { tickvals, ticktext: tickvals.map((i) => label(spell(choices[i]), 16)) };
  return { at: (trial) => index.get(JSON.stringify(valueOn(axis, trial))), ticks, count: choices.length };
}

function drawSlice(chart, axis) {
  const { at, ticks, count } = placing(axis);
  const having = ranked.filter((t) => at(t) !== undefined);
  const star = markers(having.filter((t) => t === best), at, (t) => t.score, { color: colour("best"), size: 13, symbol: "star" });
  const x = { type: axis.log ? "log" : "linear", ...ticks, ...(ticks && { range: [-0.5, count - 0.5] }) };
  const more = { showlegend: false, margin: { l: 56, r: 12, t: 8, b: 28 } };
  return draw(chart, [...scores(sample(having), at), star], x, scoreAxis(), more);
}

function addSlice(first) {
  const chart = element("div", { className: "chart short" });
  const choice = element("select", { ariaLabel: "Parameter" }, ...axes.map((axis) => new Option(axis.name)));
  choice.selectedIndex = first;
  choice.onchange = () => drawSlice(chart, axes[choice.selectedIndex]);
  $("slices").append(element("div", {}, choice, chart));
  return choice.onchange;
}
