// The edits that the server does not have yet. They stay in this browser, so that a reload loses none.
"use strict";
const Unsent = (() => {
  const GIVE_UP_AFTER = 15000; // milliseconds
  const page = document.getElementById("unsent").dataset;
  const prefix = `stepmark ${page.owner} `;

  // Storage may be full or switched off, and saving to the server must go on regardless.
  function inStorage(action) {
    try {
      return action(localStorage);
    } catch {
      return null;
    }
  }

  const kept = (field) => inStorage((storage) => JSON.parse(storage.getItem(prefix + field)));
  const keep = (field, answer) => inStorage((storage) => storage.setItem(prefix + field, JSON.stringify(answer)));
  const drop = (field) => inStorage((storage) => storage.removeItem(prefix + field));

  async function post(work, { address = page.save, keepalive = false } = {}) {
    try {
      const response = await fetch(address, {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify({ sheet: Number(page.sheet), ...work }),
        signal: AbortSignal.timeout?.(GIVE_UP_AFTER),
        keepalive,
      });
      return { ...(await response.json()), ok: response.ok };
    } catch {
      return { ok: false };
    }
  }

  // After a quiz, the server notes what missed its end, and the page then lists it.
  if ("timeUp" in page) {
    const places = (inStorage(Object.keys) ?? []).filter((place) => place.startsWith(prefix));
    const fields = places.map((place) => place.slice(prefix.length));
    const answers = Object.fromEntries(fields.map((field) => [field, kept(field)]));
    if (fields.length) post({ answers }).then((reply) => reply.missed && location.reload());
  }

  return { kept, keep, drop, post };
})();
