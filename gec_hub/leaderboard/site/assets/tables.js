// Sorting every score table, finding systems in the ranking, and downloading it as it is shown.
// Cells carry their sort key in data-key. The address names the sorted column, with "-" before it if descending.
(() => {
  const FIRST_ROWS = 30;
  const ranking = document.querySelector("#ranking table");
  const ranked = ranking ? [...ranking.tBodies[0].rows] : [];
  let shown = ranked;

  function sortable(table) {
    const headings = [...table.querySelectorAll("[data-sort]")];
    const rows = [...table.tBodies[0].rows];
    const parameter = table.dataset.order;
    for (const heading of headings) {
      const button = document.createElement("button");
      button.append(...heading.childNodes);
      heading.append(button);
      button.addEventListener("click", () => {
        const current = heading.getAttribute("aria-sort");
        const ascending = current ? current === "descending" : heading.dataset.sort !== "score";
        view.set({ [parameter]: (ascending ? "" : "-") + heading.dataset.column }, button);
      });
    }
    let drawn = "";
    view.onDraw(() => {
      const order = view.get(parameter) || "rank";
      if (order === drawn) return;
      drawn = order;
      const heading = headings.find((one) => one.dataset.column === order.replace(/^-/, ""));
      const sign = order.startsWith("-") ? -1 : 1;
      const key = (row) => row.cells[heading.cellIndex].dataset.key;
      const compare = (a, b) =>
        heading.dataset.sort === "text" ? key(a).localeCompare(key(b), undefined, { numeric: true }) : key(a) - key(b);
      table.tBodies[0].append(...(heading ? [...rows].sort((a, b) => sign * compare(a, b)) : rows));
      for (const other of headings) other.removeAttribute("aria-sort");
      heading?.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    });
  }

  function filterable() {
    const [status, more] = document.getElementById("shown").children;
    more.addEventListener("click", () => view.set({ all: view.get("all") ? "" : "1" }, more));
    view.onDraw(() => {
      const wanted = searchable(view.get("find"));
      shown = [...ranking.tBodies[0].rows].filter((row) => searchable(row.cells[1].textContent).includes(wanted));
      const visible = new Set(view.get("all") ? shown : shown.slice(0, FIRST_ROWS));
      for (const row of ranked) row.hidden = !visible.has(row);
      status.value = visible.size < ranked.length ? `${visible.size} of ${ranked.length} systems` : "";
      more.hidden = shown.length <= FIRST_ROWS;
      more.textContent = view.get("all") ? `Show the first ${FIRST_ROWS}` : `Show all ${shown.length}`;
    });
  }

  // In each export the ranking is the first table. `places` says which of its rows to keep, and in what order.
  function reorderedLines(text, beforeRows, places) {
    const lines = text.split("\n");
    const first = lines.findIndex((line) => line.startsWith(beforeRows)) + 1;
    lines.splice(first, ranked.length, ...places.map((place) => lines[first + place]));
    return lines.join("\n");
  }

  function reorderedJson(text, places) {
    const record = JSON.parse(text);
    const [table] = record.tables;
    table.results = places.map((place) => table.results[place]);
    table.p_values = places.map((row) => places.map((column) => table.p_values[row][column]));
    return `${JSON.stringify(record)}\n`;
  }

  async function download(event) {
    const places = shown.map((row) => ranked.indexOf(row));
    if (places.length === ranked.length && places.every((place, index) => place === index)) return;
    event.preventDefault();
    const { download: name, dataset: { format, beforeRows } } = event.currentTarget;
    const text = (await load(document.body.dataset.exports))[format];
    const content = format === "json" ? reorderedJson(text, places) : reorderedLines(text, beforeRows, places);
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(new Blob([content])), download: name }).click();
  }

  document.querySelectorAll("table.scores").forEach(sortable);
  if (ranking) filterable();
  for (const link of document.querySelectorAll(".exports a")) link.addEventListener("click", download);
})();
