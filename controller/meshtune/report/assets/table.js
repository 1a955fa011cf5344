// The table of trials. Only one page of it is in the document at a time.

const ROWS = 25;

function setUpTable() {
  const outer = axes.filter((axis) => axis.path.length === 1);
  const columns = [
    { name: "Trial", value: (t) => t.number },
    { name: "State", value: (t) => t.kind, dot: true },
    { name: study.metric, value: (t) => t.score, first: study.sign, digits: 6 },
    ...($("epochs") ? [{ name: "Epochs", value: (t) => t.epochs }] : []),
    { name: "Seconds", value: (t) => t.seconds },
    { name: "Step", value: (t) => t.origin },
    ...outer.map((axis) => ({ name: axis.name, value: (t) => valueOn(axis, t) })),
    { name: "Remarks", value: (t) => remarks(t) || undefined },
  ];
  let sorted = columns[2], direction = study.sign, rows = [], page = 0;

  function compare(a, b) {
    if (a === undefined || b === undefined) return (a === undefined) - (b === undefined);
    const numbers = typeof a === "number" && typeof b === "number";
    return direction * (numbers ? a - b : spell(a).localeCompare(spell(b)));
  }

  function select() {
    const wanted = $("filter").value.toLowerCase();
    rows = trials
      .filter((t) => `${t.kind} ${t.origin} ${remarks(t)}`.toLowerCase().includes(wanted))
      .map((trial) => ({ trial, key: sorted.value(trial) }))
      .sort((a, b) => compare(a.key, b.key));
    for (const column of columns) {
      column.header.ariaSort = column !== sorted ? null : direction > 0 ? "ascending" : "descending";
    }
    turnTo(0);
  }

  function row({ trial }) {
    const cells = columns.map((column) => {
      const text = spell(column.value(trial), column.digits ?? 4);
      return element("td", { title: text, className: column.dot ? `dot ${trial.kind}` : "" }, text);
    });
    cells[0].replaceChildren(element("button", { className: "link" }, trial.number));
    const made = element("tr", { className: trial.number === study.best ? "best" : "" }, ...cells);
    made.dataset.trial = trial.number;
    return made;
  }

  function turnTo(number) {
    page = number;
    const first = page * ROWS, last = Math.min(first + ROWS, rows.length);
    $("trials").tBodies[0].replaceChildren(...rows.slice(first, last).map(row));
    $("page").textContent = rows.length ? `${first + 1}–${last} of ${rows.length}` : "No trial matches";
    $("previous").disabled = page === 0;
    $("next").disabled = last === rows.length;
  }

  for (const column of columns) {
    const onclick = () => {
      direction = column === sorted ? -direction : (column.first ?? 1);
      sorted = column;
      select();
    };
    column.header = element("th", { onclick }, element("button", {}, column.name));
  }
  $("trials").tHead.append(element("tr", {}, ...columns.map((column) => column.header)));
  $("filter").oninput = select;
  $("previous").onclick = () => turnTo(page - 1);
  $("next").onclick = () => turnTo(page + 1);
  select();
}
