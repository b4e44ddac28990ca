// A form is sent once, a page that waits reloads, and a typed reply outlasts the sending of another.
"use strict";
{
  const sent = new Set();
  addEventListener("submit", (event) => {
    if (event.target.method !== "post") return;
    if (sent.has(event.target)) event.preventDefault();
    sent.add(event.target);
    setTimeout(() => sent.delete(event.target), 5000); // the page is still here if the network failed
  });
  addEventListener("pageshow", () => sent.clear());

  if (document.querySelector("[data-follow]")) setTimeout(() => location.reload(), 3000);

  for (const field of document.querySelectorAll("form[data-kept] :is(textarea, input:not([type=hidden]))")) {
    const key = `${field.form.dataset.kept} ${field.name}`;
    field.value ||= sessionStorage.getItem(key) ?? "";
    field.addEventListener("input", () => sessionStorage.setItem(key, field.value));
  }
}
