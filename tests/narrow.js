// Lists what is hidden or misleading on the page, at its present width.
() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const box = (element) => element.getBoundingClientRect();
  const found = [];
  const note = (fault, element) => found.push(`${fault}: ${(element.value || element.textContent).trim().slice(0, 50)}`);
  const rects = (node, start, end) => {
    const range = new Range();
    range.setStart(node, start);
    range.setEnd(node, end);
    return [...range.getClientRects()];
  };

  if (document.documentElement.scrollWidth > innerWidth) note("the page scrolls sideways", document.querySelector("h1"));
  for (const input of all(".cells input")) {
    // A formula may be longer than any box could be. Dots then show that it goes on.
    const hasSign = box(input).width > innerWidth * 0.6 && getComputedStyle(input).textOverflow === "ellipsis";
    if (input.scrollWidth > input.clientWidth + 1 && !hasSign) note("a box hides a digit", input);
  }
  for (const entry of all(".entry")) {
    const isCut = all(".cells input", entry).some((input) => box(input).right > box(entry).right + 1);
    if (isCut && !all(".wide", entry).length) note("a box is hidden without a sign", entry);
  }
  for (const sum of all(".line .sum:not(.matrix .sum, mfrac .sum)")) {
    const next = sum.closest(".line > span").nextElementSibling;
    const isWrapped = box(sum.lastElementChild).top >= box(sum.firstElementChild).bottom - 2;
    if (isWrapped && next && box(next).top < box(sum).bottom - 2) note("a result stands before the end of its sum", sum);
  }
  for (const code of all(".statement .data code")) if (code.getClientRects().length > 1) note("a table breaks a word", code);
  for (const label of all(".picture text")) {
    if (parseFloat(getComputedStyle(label).fontSize) * label.getScreenCTM().a < 8) note("a label is too small", label.closest("svg"));
  }
  for (const math of all("math")) {
    const next = math.nextSibling;
    if (!/^[.,;:]/.test(next?.data ?? "")) continue;
    if (rects(next, 0, 1).at(-1).top >= box(math).bottom - 2) note("a stop begins a line", math.parentElement);
  }
  return [...new Set(found)];
}
