// Fills in the parts of the page that this study has.

if (trials.length) setUpTable();

const charts = Object.entries({ "by-epochs": drawByEpochs, "by-time": drawByTime, curves: drawCurves, mesh: drawMesh })
  .filter(([id]) => $(id))
  .map(([, drawChart]) => drawChart);
if ($("slices")) charts.push(...axes.slice(0, SLICES).map((_, i) => addSlice(i)), drawParallel);

/** One at a time, so that the page can be read and scrolled meanwhile. A fault in one spares the rest. */
async function drawAll() {
  document.body.ariaBusy = "true";
  for (const drawChart of charts) {
    await new Promise((resume) => setTimeout(resume)).then(drawChart).catch(reportError);
  }
  document.body.ariaBusy = "false";
}

if (ranked.length) {
  const [low, high] = [ranked[0].score, ranked.at(-1).score].sort((a, b) => a - b);
  $("scale").querySelector("[value=log]").disabled = low <= 0;
  if (study.sign > 0 && low > 0 && high > 100 * low) $("scale").value = "log";
  $("scale").onchange = drawAll;
}
if (shown.length < ranked.length) {
  $("sampled").textContent = `Charts mark up to ${MARKERS} trials: the best ${MARKERS / 4}, and an even share of the rest. The table has them all.`;
}
drawAll();
