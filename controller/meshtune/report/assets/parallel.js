// Parallel coordinates, from ordinary traces: Plotly's own need WebGL, and lack log scales and missing values.

const PARALLEL = 8;
const INACTIVE = -0.12;
const SHADES = [[1, "#d9dfe8"], [0.5, "#a9c3ec"], [0.25, "#5f93e6"], [0.1, "#173f8a"]]; // By the best share of trials.

/** An axis from 0 to 1: the height of each value on it, and its ticks. */
function upright(name, raw, log, ticks) {
  const values = raw.map((value) => (log && value !== undefined ? Math.log10(value) : value));
  const distinct = [...new Set(values)].filter((value) => value !== undefined).sort((a, b) => a - b);
  const low = distinct[0], span = distinct.at(-1) - low;
  const height = (value) => (value === undefined ? INACTIVE : span ? (value - low) / span : 0.5);
  const nearest = (aim) => distinct.reduce((a, b) => (Math.abs(b - aim) < Math.abs(a - aim) ? b : a));
  const marked = ticks?.tickvals ?? (distinct.length < 7 ? distinct : [0, 1, 2, 3, 4].map((i) => nearest(low + (span * i) / 4)));
  const marks = marked.map((value, i) => [height(value), ticks?.ticktext[i] ?? spell(log ? 10 ** value : value, 3)]);
  if (values.includes(undefined)) marks.push([INACTIVE, "inactive"]);
  return { name: label(name, 20), heights: values.map(height), marks: marks.filter(([y], i) => !i || Math.abs(y - marks[i - 1][0]) > 0.04) };
}

/** Each of `ranges` is an axis's index, with the lowest and highest height to keep on it. */
async function drawParallel(ranges = []) {
  const chart = $("parallel"), list = sample(ranked.filter((t) => t.kind !== "surrogate"));
  const uprights = axes.slice(0, PARALLEL).map((axis) => {
    const { at, ticks } = placing(axis);
    return upright(axis.name, list.map(at), axis.log, ticks);
  });
  uprights.push(upright(study.metric, list.map((t) => t.score), $("scale").value === "log"));

  const places = [...uprights.keys()];
  const paths = list
    .map((trial, i) => ({ number: trial.number, share: i / list.length, curve: [places, uprights.map((u) => u.heights[i])] }))
    .filter(({ curve }) => ranges.every(([x, low, high]) => low <= curve[1][x] && curve[1][x] <= high));
  const traces = SHADES.map(([share, color], i) =>
    lines(paths.filter((path) => path.share < share && path.share >= (SHADES[i + 1]?.[0] ?? 0)), { color, width: 1 }),
  );
  traces.push(lines(paths.filter((path) => path.number === study.best), { color: colour("best"), width: 3 }));
  const marks = uprights.flatMap((u, x) => u.marks.map(([y, text]) => ({ x, y, text: `${text} ` })));
  traces.push({
    mode: "text", textposition: "middle left", hoverinfo: "skip",
    textfont: { size: 11, color: colour("ink"), shadow: "0 0 2px white, 0 0 2px white, 0 0 2px white" },
    unselected: { textfont: { color: colour("ink") } },
    x: marks.map((mark) => mark.x), y: marks.map((mark) => mark.y), text: marks.map((mark) => mark.text),
  });

  const fresh = !chart.data;
  await draw(
    chart,
    traces,
    { side: "top", tickvals: places, ticktext: uprights.map((u) => u.name), range: [-0.5, places.length - 0.7], gridcolor: colour("paused") },
    { visible: false, range: [INACTIVE - 0.04, 1.04] },
    {
      showlegend: false, dragmode: "select", margin: { l: 8, r: 8, t: 28, b: 8 },
      shapes: ranges.map(([x, y0, y1]) => ({ type: "line", x0: x, x1: x, y0, y1, line: { color: colour("stopped"), width: 6 } })),
    },
  );
  chart.narrow = ({ x, y }) => {
    const crossed = places.filter((place) => x[0] <= place && place <= x[1]);
    return drawParallel([...ranges.filter(([place]) => !crossed.includes(place)), ...crossed.map((place) => [place, ...y])]);
  };
  if (!fresh) return;
  chart.on("plotly_selected", (selection) => selection?.range && chart.narrow(selection.range));
  chart.on("plotly_doubleclick", () => drawParallel());
}
