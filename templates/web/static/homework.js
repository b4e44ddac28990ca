// Saving, the quiz's clock and handing in. Every edit stays in this browser until the server has it.
"use strict";
{
  const SAVE_AFTER = 600; // milliseconds without typing
  const SAVE_WITHIN = 3000; // of an edit, however busy the typing
  const RETRY_AFTER = 3000;
  const CHECK_CLOCK_EVERY = 20000;
  const GIVE_UP_AFTER = 15000;

  const form = document.getElementById("work");
  const [problem, saving, clock, warning, button, dialog] =
    ["problem", "saving", "clock", "warning", "hand-in", "confirm"].map((id) => document.getElementById(id));
  const texts = form.dataset;
  const { sheet, edited, ...loadedClock } = JSON.parse(form.dataset.state);
  const entries = new Map(Stepmark.entries(form).map((entry) => [entry.field, entry]));
  const unsent = new Map();
  let offset, ends, timer, isSending, firstEdit, savingProblem, isEntryRefused, isSomeoneElses;

  const serverTime = () => Date.now() + offset;
  const isTimeUp = () => Boolean(ends) && serverTime() >= ends;
  const answerOf = (entry) => ({ text: entry.text, cells: entry.cells, at: edited[entry.field] ?? 0 });
  const say = (element, text) => element.textContent === text || (element.textContent = text);

  function setClock(reply) {
    offset = reply.now - Date.now();
    ends = reply.ends;
  }

  // Storage may be full or switched off, and saving to the server must go on regardless.
  function stored(action, field, value) {
    try {
      return localStorage[action](`stepmark ${form.dataset.owner} ${field}`, value);
    } catch {
      return null;
    }
  }

  function forget(field) {
    unsent.delete(field);
    if (!(JSON.parse(stored("getItem", field))?.at > edited[field])) stored("removeItem", field);
  }

  async function post(address, answers, keepalive = false) {
    try {
      const response = await fetch(address, {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify({ sheet, answers }),
        signal: AbortSignal.timeout?.(GIVE_UP_AFTER),
        keepalive,
      });
      const reply = { ...(await response.json()), ok: response.ok };
      if (reply.ok || reply.someone_else) isSomeoneElses = !reply.ok;
      // The browser is now another person's, so what is unsent stays in this page alone.
      if (isSomeoneElses) for (const field of unsent.keys()) stored("removeItem", field);
      return reply;
    } catch {
      return { ok: false };
    }
  }

  function saveIn(delay) {
    clearTimeout(timer);
    timer = setTimeout(save, delay);
  }

  async function save() {
    if (isSending) return;
    isSending = true;
    firstEdit = null;
    const sent = Object.fromEntries(unsent);
    const reply = await post(form.dataset.save, sent);
    isSending = false;
    if (reply.barrier && (ends || !unsent.size)) return leaveFor(location.pathname);
    if (!reply.ok) {
      savingProblem = reply.message ?? texts.offline;
      say(problem, savingProblem);
      if (unsent.size) say(saving, texts.unsaved);
      return reply.barrier || isSomeoneElses || saveIn(RETRY_AFTER);
    }
    if (problem.textContent === savingProblem) say(problem, "");
    setClock(reply);
    for (const [field, saved] of Object.entries(reply.answers)) {
      if (unsent.get(field) !== sent[field]) continue; // edited again meanwhile
      if (saved.text !== sent[field].text) entries.get(field).fill(saved.cells);
      edited[field] = saved.at;
      entries.get(field).show(reply.readings[field]);
      forget(field);
    }
    if (unsent.size) return saveIn(isTimeUp() ? 0 : SAVE_AFTER);
    if (Object.keys(sent).length) say(saving, texts.saved);
    if (ends) saveIn(isTimeUp() ? RETRY_AFTER : CHECK_CLOCK_EVERY); // extra time may be granted meanwhile
  }

  function edit(entry) {
    edited[entry.field] = Math.max(Math.round(serverTime()), (edited[entry.field] ?? 0) + 1);
    unsent.set(entry.field, answerOf(entry));
    if (!isSomeoneElses) stored("setItem", entry.field, JSON.stringify(answerOf(entry)));
    say(saving, texts.saving);
    if (isEntryRefused) say(problem, "");
    isEntryRefused = false;
    firstEdit ??= Date.now();
    saveIn(Math.min(SAVE_AFTER, firstEdit + SAVE_WITHIN - Date.now()));
  }

  function warnOfUnsent(event) {
    if (unsent.size && problem.textContent === savingProblem) event.preventDefault();
  }

  function leaveFor(address) {
    removeEventListener("beforeunload", warnOfUnsent);
    location.assign(address);
  }

  async function handIn() {
    button.disabled = true;
    say(problem, "");
    const answers = Object.fromEntries([...entries].map(([field, entry]) => [field, answerOf(entry)]));
    const reply = await post(form.dataset.submit, answers);
    if (reply.ok) {
      for (const [field, answer] of unsent) if (answer.at <= answers[field].at) forget(field);
      return leaveFor(reply.page);
    }
    button.disabled = false;
    say(problem, reply.message ?? texts.unconfirmed);
    isEntryRefused = Boolean(reply.readings);
    for (const [field, newer] of Object.entries(reply.answers ?? {})) {
      entries.get(field).fill(newer.cells);
      edited[field] = newer.at;
      forget(field);
    }
    for (const [field, reading] of Object.entries(reply.readings ?? {})) entries.get(field).show(reading);
    (form.querySelector(".entry [aria-invalid]") ?? button).focus();
  }

  // Under each exercise's title, with a link from each step to its first input.
  function listBlanks(blanks) {
    const box = document.getElementById("blank-steps");
    const [count, list] = box.children;
    const add = (parent, tag) => parent.appendChild(document.createElement(tag));
    box.hidden = !blanks.length;
    say(count, count.dataset.text.replace("{n}", blanks.length).replace("{all}", entries.size));
    list.replaceChildren();
    let section, steps;
    for (const { inputs: [input] } of blanks) {
      const step = input.closest(".entry");
      if (section !== step.closest("section")) {
        section = step.closest("section");
        say(add(list, "h3"), section.dataset.title);
        steps = add(list, "ul");
      }
      const link = add(add(steps, "li"), "a");
      link.href = `#${step.id}`;
      link.append(...document.getElementById(`${step.id}-label`).cloneNode(true).childNodes);
      link.addEventListener("click", (event) => {
        event.preventDefault();
        dialog.close();
        input.focus();
        step.scrollIntoView({ block: "center" });
      });
    }
  }

  function tick() {
    const left = Math.max(0, Math.ceil((ends - serverTime()) / 1000));
    const two = (number) => String(Math.floor(number)).padStart(2, "0");
    const hours = left >= 3600 ? `${Math.floor(left / 3600)}:` : "";
    say(clock, `${hours}${two((left % 3600) / 60)}:${two(left % 60)}`);
    say(warning, !left ? "" : left <= 60 ? texts.oneMinute : left <= 300 ? texts.fiveMinutes : "");
    clock.classList.toggle("urgent", left <= 60);
    const fieldset = form.querySelector("fieldset");
    if (fieldset.disabled === !left) return;
    fieldset.disabled = button.hidden = !left;
    say(problem, left ? "" : texts.timeUp);
    if (!left) dialog.close();
    saveIn(0);
  }

  setClock(loadedClock);
  for (const [field, entry] of entries) {
    const kept = JSON.parse(stored("getItem", field));
    if (kept?.at > (edited[field] ?? 0)) {
      entry.fill(kept.cells);
      edited[field] = kept.at;
      unsent.set(field, answerOf(entry));
    } else if (kept) forget(field);
  }
  // Whatever was typed before this script ran.
  const wasChanged = (input) =>
    input.options
      ? [...input.options].some((option) => option.value && option.selected !== option.defaultSelected)
      : input.value !== input.defaultValue || input.checked !== input.defaultChecked;
  for (const [field, entry] of entries) if (!unsent.has(field) && entry.inputs.some(wasChanged)) edit(entry);
  if (unsent.size || ends) saveIn(0);
  if (ends) {
    tick();
    setInterval(tick, 250);
  }

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("stepmark:change", (event) => edit(event.detail));
  button.addEventListener("click", () => {
    const blanks = [...entries.values()].filter((entry) => !entry.text);
    if (!blanks.length && dialog.dataset.last === "false") return handIn();
    listBlanks(blanks);
    dialog.showModal();
  });
  dialog.addEventListener("submit", (event) => event.submitter.value === "yes" && handIn());
  addEventListener("online", () => saveIn(0));
  addEventListener("beforeunload", warnOfUnsent);
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) saveIn(0);
    else if (unsent.size) post(form.dataset.save, Object.fromEntries(unsent), true);
  });
}
