// A formula or table that is wider than the screen scrolls, and the keyboard must be able to reach it.
"use strict";
{
  const markScrolling = () => {
    const paragraphs = [...document.querySelectorAll("main :is(p, li, h3):has(math)")];
    for (const box of paragraphs.filter((each) => each.scrollWidth > each.clientWidth + 1)) box.classList.add("scroll");
    for (const box of document.querySelectorAll(".scroll:not(:has(input:enabled)), .display, .line, .picture")) {
      if (box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight) box.tabIndex = 0;
      else box.removeAttribute("tabindex");
    }
  };
  new ResizeObserver(markScrolling).observe(document.body);
  document.fonts.addEventListener("loadingdone", markScrolling);
  markScrolling();
}
