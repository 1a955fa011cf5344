// The study's data, and how it is put into words. Users' text enters the page only through `element`
// or `textContent`, and enters a chart only through `label`.

const $ = (id) => document.getElementById(id);
const study = JSON.parse($("data").textContent);
const { trials, axes } = study;

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Plotly reads markup in its labels. */
function label(text, length = 40) {
  const short = text.length > length ? `${text.slice(0, length - 1)}…` : text;
  return short.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

function spell(value, digits = 6) {
  if (value === undefined) return "";
  if (typeof value !== "number") return typeof value === "string" ? value : JSON.stringify(value);
  if (Number.isInteger(value) && Math.abs(value) < 1e15) return String(value);
  const rounded = Number(value.toPrecision(digits));
  return Math.abs(rounded) < 1e-4 || Math.abs(rounded) >= 1e15 ? rounded.toExponential() : String(rounded);
}

/** Undefined where the parameter is inactive. */
function valueOn(axis, trial) {
  const value = axis.path.reduce((held, key) => (held && Object.hasOwn(held, key) ? held[key] : undefined), trial.params);
  return axis.counts ? value?.length : value;
}

function remarks(trial) {
  return [
    trial.kind === "surrogate" && "a cheap stand-in for a full training",
    trial.infeasible && "not known to meet the constraints",
    trial.cause,
    trial.reason,
  ].filter(Boolean).join("; ");
}

function facts(trial) {
  const score = trial.score === undefined ? "" : `${study.metric} ${spell(trial.score)}, `;
  const epoch = $("epochs") ? ` at epoch ${trial.epochs}` : "";
  return `${score}${trial.state}${epoch}\nproposed by ${trial.origin}\n${remarks(trial)}`.trim();
}

function showTrial(trial) {
  const [parameters, metrics] = $("trial").querySelectorAll("pre");
  $("trial-title").textContent = `Trial ${trial.number}`;
  $("trial-facts").textContent = facts(trial);
  parameters.textContent = JSON.stringify(trial.params, null, 2);
  metrics.textContent = Object.entries(trial.metrics).map(([name, value]) => `${name}: ${value}`).join("\n");
  $("trial-curve").hidden = trial.curve[0].length < 2;
  $("trial").showModal();
  if (!$("trial-curve").hidden) drawOneCurve(trial);
}

function copy(button) {
  // A sandboxed frame may not use navigator.clipboard.
  getSelection().selectAllChildren(button.closest(".copyable").querySelector("pre"));
  button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

document.addEventListener("click", ({ target }) => {
  const number = target.closest("[data-trial]")?.dataset.trial;
  if (number) showTrial(trials[number]);
  if (target.matches(".copy")) copy(target);
  if (target.id === "close") $("trial").close();
});
