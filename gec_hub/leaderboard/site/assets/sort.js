// Makes the headings of each score table into sort buttons. Cells carry their sort key in data-key.
for (const table of document.querySelectorAll("table.scores")) {
  const headings = [...table.tHead.rows[0].cells];
  const rows = [...table.tBodies[0].rows];
  headings.forEach((heading, column) => {
    const kind = heading.dataset.sort;
    if (!kind) return;
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => {
      const current = heading.getAttribute("aria-sort");
      const ascending = current ? current === "descending" : kind !== "score";
      const key = (row) => row.cells[column].dataset.key;
      const compare = (a, b) =>
        kind === "text" ? key(a).localeCompare(key(b), undefined, { numeric: true }) : key(a) - key(b);
      table.tBodies[0].append(...[...rows].sort((a, b) => (ascending ? compare(a, b) : compare(b, a))));
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
    });
  });
}
