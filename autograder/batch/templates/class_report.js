// Searching and sorting. Without a script the page is complete, in its written order.
const filter = document.getElementById("filter");
filter.hidden = false;
filter.addEventListener("input", () => {
  const wanted = filter.value.trim().toLowerCase();
  for (const row of document.querySelectorAll("#students tbody tr")) {
    row.hidden = !row.textContent.toLowerCase().includes(wanted);
  }
});

const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });
const compare = (a, b) =>
  a.dataset.value ? a.dataset.value - b.dataset.value : collator.compare(a.textContent, b.textContent);

for (const heading of document.querySelectorAll(".sortable th:not([data-fixed])")) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  heading.append(button);
  button.addEventListener("click", () => {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of heading.parentElement.cells) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const body = heading.closest("table").tBodies[0];
    const column = heading.cellIndex;
    const rows = [...body.rows].sort((a, b) => sign * compare(a.cells[column], b.cells[column]));
    body.replaceChildren();
    body.append(...rows);
  });
}
