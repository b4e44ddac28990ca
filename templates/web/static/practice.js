// Sends each move to the server and shows its reply. The tab keeps the work, so a reload loses nothing.
"use strict";
{
  const GIVE_UP_AFTER = 15000; // milliseconds

  const root = document.getElementById("steps");
  const [problem, ending, giveUp] = ["problem", "ending", "give-up"].map((id) => document.getElementById(id));
  const steps = [...root.querySelectorAll(".practised")].map((form) => ({
    form,
    name: form.dataset.step,
    entry: Stepmark.entries(form)[0],
    outcome: form.querySelector(".outcome"),
  }));
  const place = `stepmark practice ${root.dataset.ticket}`;
  let trail = {};
  let checked = {}; // as it was sent; the server tidies its own copy
  let queue = Promise.resolve();

  function keep() {
    try {
      sessionStorage.setItem(place, JSON.stringify({ trail, checked, cells: steps.map(({ entry }) => entry.cells) }));
    } catch {} // practice goes on without it
  }

  function kept() {
    try {
      return JSON.parse(sessionStorage.getItem(place));
    } catch {
      return null;
    }
  }

  // A verdict is hidden while the boxes hold something other than what it is about.
  function markStale({ name, entry, outcome }) {
    outcome.classList.toggle("stale", Object.hasOwn(checked, name) && checked[name] !== entry.text);
  }

  function show(reply) {
    trail = reply.trail;
    for (const step of steps) {
      const { html, reading, isSettled, hasHint } = reply.steps[step.name];
      if (step.html !== html) step.outcome.innerHTML = step.html = html;
      // Were it hidden after its last hint, "Show this step" would move under the pointer.
      Object.assign(step.form.querySelector("[value=hint]"), { hidden: isSettled, disabled: !hasHint });
      step.form.querySelector("[value=show]").hidden = isSettled;
      step.entry.show(reading);
      markStale(step);
    }
    ending.innerHTML = reply.ending;
    giveUp.hidden = Boolean(reply.ending);
    keep();
  }

  async function send(action, step) {
    // Earlier steps go with it, so that it is marked on the student's own values.
    const upToHere = action === "check" ? steps.slice(0, steps.indexOf(step) + 1) : [];
    const sent = upToHere.filter((each) => each === step || each.entry.text || Object.hasOwn(checked, each.name));
    const texts = Object.fromEntries(sent.map(({ name, entry }) => [name, entry.text]));
    const form = step?.form ?? giveUp;
    const waiting = Object.assign(document.createElement("span"), { className: "soft waiting" });
    (form.querySelector(".moves") ?? form).appendChild(waiting).textContent = root.dataset.waiting;
    form.ariaBusy = "true";
    let reply;
    try {
      const body = JSON.stringify({ action, step: step?.name, texts, trail });
      const [headers, signal] = [{ "Content-Type": "application/json" }, AbortSignal.timeout?.(GIVE_UP_AFTER)];
      reply = await (await fetch(location.href, { method: "POST", headers, body, signal })).json();
    } catch {
      reply = { message: root.dataset.offline };
    }
    waiting.remove();
    form.ariaBusy = null;
    problem.hidden = !reply.message;
    problem.textContent = reply.message ?? "";
    if (reply.message) return;
    const wasOpen = !giveUp.hidden;
    Object.assign(checked, texts);
    show(reply);
    if (action === "resume") return;
    // Focus is what makes a screen reader say the reply.
    const newest = action === "hint" && step.outcome.querySelector(".hint:last-child");
    (newest || step?.outcome || ending).focus();
    if (wasOpen && reply.ending) ending.firstElementChild.scrollIntoView({ block: "nearest" });
  }

  root.addEventListener("submit", (event) => {
    event.preventDefault();
    const [action, step] = [event.submitter.value, steps.find(({ form }) => form === event.target)];
    queue = queue.then(() => send(action, step));
  });
  root.addEventListener("stepmark:change", ({ detail }) => {
    markStale(steps.find(({ entry }) => entry === detail));
    keep();
  });

  const before = kept();
  if (before) {
    ({ trail, checked } = before);
    steps.forEach(({ entry }, at) => entry.fill(before.cells[at] ?? []));
    queue = send("resume");
  }
}
