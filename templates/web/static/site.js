// A formula or table that is wider than the screen scrolls, and the keyboard must be able to reach it.
"use strict";
{
  const markScrolling = () => {
    for (const box of document.querySelectorAll(".scroll, .display, .line")) {
      if (box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight) box.tabIndex = 0;
      else box.removeAttribute("tabindex");
    }
  };
  new ResizeObserver(markScrolling).observe(document.body);
  markScrolling();
}
