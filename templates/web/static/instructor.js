// Narrows the table of students.
"use strict";
{
  const [filters, find, only, listed] = ["filters", "find", "only", "listed"].map((id) => document.getElementById(id));
  const rows = [...document.querySelectorAll(".roll tbody tr")];
  const bare = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ς", "σ").replaceAll("ł", "l");
  filters.hidden = false;
  filters.addEventListener("input", () => {
    for (const row of rows) {
      const isWanted = !only.value || row.dataset.is.split(" ").includes(only.value);
      row.hidden = !isWanted || !bare(row.cells[0].textContent).includes(bare(find.value.trim()));
    }
    listed.textContent = `${rows.filter((row) => !row.hidden).length} / ${rows.length}`;
  });
}
