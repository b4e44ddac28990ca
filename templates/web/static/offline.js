// Gives a sheet inputs, keeps them in the browser and saves them as an answer file. It knows no answer.
// A sheet includes this file through Jinja, so it must hold none of Jinja's brackets.
"use strict";
document.addEventListener("DOMContentLoaded", () => {
  const form = JSON.parse(document.getElementById("answer-form").value);
  const parts = document.getElementById("saving").content;
  const say = (id, ...values) => parts.getElementById(id).textContent.replace(/\{(\d)\}/g, (_all, at) => values[at - 1]);
  const letter = (at) => String.fromCharCode(65 + at);
  const upTo = (count) => [...Array(count).keys()];

  function make(tag, attributes, ...children) {
    const element = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  }

  function addPicks(question, id, type, count) {
    const pick = (value, ...label) =>
      make("label", {}, make("input", { type, name: id, value }), make("span", {}, ...label));
    const options = question.querySelector("ol[type=A]");
    const extras = make("div", { class: "picks short on-screen" });
    if (options) {
      options.classList.add("picks");
      [...options.children].forEach((option, at) => option.append(pick(letter(at), ...option.childNodes)));
      options.after(extras);
    } else {
      extras.append(...upTo(count).map((at) => pick(at + 1, at + 1)));
      question.querySelector(".answer").append(extras);
    }
    const clear = make("button", { type: "button", class: "quiet clear" }, say("clear"));
    extras.append(type === "checkbox" ? pick("none", say("none")) : clear);
  }

  function addBoxes(question, id, shape, [control, picks, width, least, isListed]) {
    const columns = shape.at(-1) ?? 1;
    const count = shape.reduce((product, size) => product * size, 1);
    const inputs = upTo(count).map((at) => {
      const place = shape.length === 2 ? say("cell", Math.floor(at / columns) + 1, (at % columns) + 1) : say("position", at + 1);
      const name = count === 1 ? { "aria-labelledby": id + "-label" } : { "aria-label": place };
      if (control === "selects") {
        return make("select", name, new Option("–", ""), ...upTo(picks).map((each) => new Option(letter(each))));
      }
      const exactly = { autocomplete: "off", autocapitalize: "off", autocorrect: "off", spellcheck: "false" };
      return make("input", { ...name, ...exactly, maxlength: count === 1 ? 2000 : 200, enterkeyhint: "next" });
    });
    const look = count === 1 ? "cells" : isListed ? "cells listed" : "cells bracketed";
    const style = `--columns: ${columns}; --width: ${width}rem; --least: ${least}rem`;
    question.querySelector(".answer").append(make("div", { class: look, style }, ...inputs));
  }

  const questions = [...document.querySelectorAll(".question[data-step]")];
  questions.forEach((question, at) => {
    const { item, step } = question.dataset;
    const position = form.items[item].findIndex(([name]) => name === step);
    const [shape, inputs] = [form.items[item][position][1], form.inputs[item][position]];
    const [control, picks] = inputs;
    const id = `step-${at}`;
    const isSet = control === "ticks";
    question.querySelector("p").id = id + "-label";
    question.querySelector("p.soft").id = id + "-hint";
    if (isSet) addPicks(question, id, "checkbox", picks);
    else if (control === "radio") addPicks(question, id, "radio");
    else addBoxes(question, id, shape, inputs);
    question.append(make("input", { type: "hidden" }), make("p", { class: "reading", "aria-live": "polite" }));
    question.classList.add("entry");
    question.setAttribute("role", "group");
    question.setAttribute("aria-labelledby", id + "-label");
    question.setAttribute("aria-describedby", id + "-hint");
    question.dataset.field = `${item}/${step}`;
    question.dataset.layout = isSet ? "set" : shape.length ? "array" : "single";
    question.dataset.columns = shape.at(-1) ?? 1;
  });
  if (!questions.length) return;

  const main = document.querySelector("main");
  const [note, bar] = parts.children;
  (main.querySelector(":scope > section") ?? main.firstElementChild).before(note);
  main.append(bar);
  const status = bar.querySelector("#saved");
  const entries = Stepmark.entries();
  // A step has its own place in the storage, so that two tabs cannot undo each other's work.
  const place = (entry) => JSON.stringify(["stepmark", form.release, form.student, entry.field]);
  const hasGap = (entry) => entry.text !== "" && entry.cells.some((cell) => !cell.trim());
  const emptyCells = (entry) => upTo(entry.cells.length).filter((at) => !entry.cells[at].trim());
  const flag = (entry) =>
    entry.show(hasGap(entry) ? { state: "incomplete", message: say("gap"), cells: emptyCells(entry) } : { state: "read", message: "" });

  // The boxes that are printed hold what was typed.
  function refresh(entry) {
    const shown = entry.isPicked ? [entry.text] : entry.cells;
    entry.element.querySelectorAll(".boxes span").forEach((box, at) => (box.textContent = shown[at]));
    const answered = entries.filter((each) => each.text && !hasGap(each));
    bar.querySelector("#answered").textContent = say("count", answered.length, entries.length);
  }

  function keep(entry) {
    try {
      if (entry.text) localStorage.setItem(place(entry), JSON.stringify(entry.cells));
      else localStorage.removeItem(place(entry));
      status.textContent = "";
    } catch {
      status.textContent = say("unkept");
    }
  }

  function restore(entry) {
    try {
      entry.fill(JSON.parse(localStorage.getItem(place(entry))) ?? []);
    } catch {
      status.textContent = say("unkept");
    }
    flag(entry);
    refresh(entry);
  }

  function answerFile() {
    const lines = [`student = ${form.student}`, `release = ${form.release}`];
    for (const [item, steps] of Object.entries(form.items)) {
      lines.push("", `[${item}]`);
      for (const [step] of steps) {
        const entry = entries.find(({ field }) => field === `${item}/${step}`);
        lines.push(`${step} = ${entry?.text ?? ""}`.replace(/\p{Cc}/gu, " ").trim());
      }
    }
    return lines.join("\n") + "\n";
  }

  entries.forEach(restore);
  addEventListener("storage", ({ key }) => entries.filter((entry) => place(entry) === key).forEach(restore));
  main.addEventListener("stepmark:change", ({ detail: entry }) => {
    if (!hasGap(entry)) flag(entry);
    keep(entry);
    refresh(entry);
  });
  for (const entry of entries) {
    entry.element.addEventListener("focusout", (event) => entry.element.contains(event.relatedTarget) || flag(entry));
  }
  // Leaving a step can add a warning, which would move the button away in the middle of a click.
  bar.addEventListener("mousedown", (event) => event.preventDefault());
  bar.querySelector("#save").addEventListener("click", () => {
    const file = new Blob([answerFile()], { type: "text/plain;charset=utf-8" });
    make("a", { href: URL.createObjectURL(file), download: "answers.txt" }).click();
    entries.forEach(flag);
    const incomplete = entries.find(hasGap);
    status.textContent = say(incomplete ? "gaps" : "done");
    incomplete?.inputs.find((input) => !input.value.trim()).focus();
  });
  bar.querySelector("#erase").addEventListener("click", () => {
    if (!confirm(say("sure"))) return;
    for (const entry of entries) {
      entry.fill([]);
      entry.changed();
    }
  });
});
