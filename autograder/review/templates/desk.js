"use strict";
const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const language = document.documentElement.lang;
const view = one("#view");
const itemDialog = one("#item");
const itemForm = one("#item form");

// A browser may deny storage to a page in another site's frame.
function stored(name, value) {
  try {
    const key = `${location.pathname} ${name}`;
    if (value === undefined) return JSON.parse(sessionStorage.getItem(key));
    sessionStorage.setItem(key, JSON.stringify(value));
  } catch {}
  return null;
}

let answer = null; // what the server says of the answer on show
let withCode = false;
let hasMetAnother = false;
let editing = null;
let polling = 0;
const saves = stored("saves") ?? [];
const drafts = new Map(); // what was entered for an answer and is not saved yet
const unfolded = new Map();

class Refusal extends Error {
  constructor(html, isConflict) {
    super(html);
    this.isConflict = isConflict;
  }
}

const words = (name) => one(`#words [data-name="${name}"]`).innerHTML;
const shown = (points) => points.toLocaleString(language, { maximumFractionDigits: 6, useGrouping: false });
const boxes = (name) => all(`#view input[name="${name}"]`);
const ticked = (name) => boxes(name).filter((box) => box.checked).map((box) => box.value);
const draftKey = () => `${answer.exercise} ${answer.id}`;
const here = () => (answer ? { exercise: answer.exercise, answer: answer.id, case: answer.case } : {});
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

function tick(name, values) {
  const wanted = new Set(values);
  for (const box of boxes(name)) box.checked = wanted.has(box.value);
}

function number(typed) {
  const text = typed.trim().replace(",", ".").replace("−", "-");
  return /^[+-]?(\d+\.?\d*|\.\d+)$/.test(text) ? Number(text) : NaN;
}

function notify(html, tone = "good") {
  Object.assign(one("#notice"), { innerHTML: html, className: tone });
}

async function ask(route, query = {}, body = undefined) {
  const headers = { "Content-Type": "application/json", ...JSON.parse(document.body.dataset.headers) };
  let response, reply;
  try {
    const address = `${route}?${new URLSearchParams({ ...query, lang: language })}`;
    response = await fetch(address, body && { method: "POST", headers, body: JSON.stringify(body) });
    reply = await response.json();
  } catch {
    throw new Refusal(words("unreachable"));
  }
  if (!response.ok) throw new Refusal(reply.error, response.status === 409);
  return reply;
}

function showProgress(progress) {
  Object.assign(one("#progress"), { innerHTML: progress.html, className: progress.tone });
  clearTimeout(polling);
  if (!progress.busy) return;
  polling = setTimeout(async () => {
    const now = await ask("progress").catch(() => null);
    if (now) showProgress(now);
    // Grading may have turned up more answers.
    if (now && !now.busy && one(".done") && document.activeElement === view) run(() => drafts.size || itemDialog.open || go({ ...here(), move: "open" }));
  }, 1000);
}

async function go(place) {
  const reply = await ask("view", { ...place, code: withCode });
  const isNew = reply.answer?.id !== answer?.id || reply.answer?.exercise !== answer?.exercise;
  for (const part of all("#view details[id]")) unfolded.set(part.id, part.open);
  if (isNew) unfolded.delete("students");
  if (reply.answer?.exercise !== answer?.exercise) unfolded.delete("task");
  view.innerHTML = reply.html;
  answer = reply.answer;
  showProgress(reply.progress);
  if (!answer) return;
  for (const part of all("#view details[id]")) part.open = unfolded.get(part.id) ?? part.open;
  fill(drafts.get(draftKey()) ?? saved());
  history.replaceState(null, "", `#${new URLSearchParams({ exercise: answer.exercise, answer: answer.id })}`);
  view.focus({ preventScroll: true });
  const queue = one(".queues [aria-current]");
  queue.parentNode.scrollLeft = queue.offsetLeft - 20;
  if (isNew && one("#answer").getBoundingClientRect().top < 0) one("#answer").scrollIntoView();
}

function saved() {
  const mark = answer.marks[answer.case];
  const points = mark?.score == null ? "" : shown(mark.score);
  return { items: mark?.rubric ?? [], points, comment: mark?.comment ?? "", files: answer.file, cases: answer.selected };
}

function entered() {
  const cases = boxes("case").length ? ticked("case") : [answer.case];
  return { items: ticked("item"), points: one("#points").value, comment: one("#comment").value, files: ticked("file"), cases };
}

function fill(draft) {
  tick("item", draft.items);
  tick("file", draft.files);
  tick("case", draft.cases);
  one("#points").value = draft.points;
  one("#comment").value = draft.comment;
  summarise();
}

// The score by the rubric, or null if the items that are ticked say nothing of it.
function byRubric() {
  const items = answer.items.filter((item) => ticked("item").includes(item.text));
  if (!items.length || !(answer.start || answer.items.some((item) => item.points))) return null;
  return Math.min(Math.max(items.reduce((sum, item) => sum + item.points, answer.start), 0), answer.most);
}

function summarise() {
  const { cases, comment } = entered();
  const total = boxes("case").length;
  one("#points").placeholder = byRubric() === null ? "" : shown(byRubric());
  one("#for-how-many").textContent = total ? ` (${cases.length}/${total})` : "";
  if (one("#reuse")) one("#reuse").hidden = !comment.trim();
}

function changed(field) {
  if (field?.name === "item" && answer.items.find((item) => item.text === field.value).points) one("#points").value = "";
  if (field?.name === "file" && field.checked) {
    const rivals = JSON.parse(field.dataset.rivals);
    tick("file", ticked("file").filter((file) => !rivals.includes(file)));
    one("#points").value = "";
  }
  drafts.set(draftKey(), entered());
  summarise();
}

function marking(cases, after) {
  const changes = new Map();
  for (const id of cases) {
    const key = JSON.stringify(answer.marks[id]);
    if (!changes.has(key)) changes.set(key, { cases: [], before: answer.marks[id], after });
    changes.get(key).cases.push(id);
  }
  const real = [...changes.values()].filter((change) => !same(change.before, after));
  return real.length ? [{ kind: "marks", exercise: answer.exercise, changes: real }] : [];
}

function choosing(files) {
  const step = { kind: "file", exercise: answer.exercise, case: answer.case, before: answer.file, after: files };
  return boxes("file").length && !same(files, answer.file) ? [step] : [];
}

const swapped = (step) =>
  step.changes ? { ...step, changes: step.changes.map(swapped) } : { ...step, before: step.after, after: step.before };

function remember() {
  stored("saves", saves.slice(-200));
  one('[data-do="undo"]').disabled = !saves.length;
}

async function send(step) {
  if (step.kind === "file") notify(words("grading"), "");
  await ask("save", {}, step);
  // Grading takes a while, and keys pressed meanwhile must not score an answer that nobody has seen.
  if (step.kind === "file") drops += 1;
}

async function commit(steps) {
  for (const step of steps) {
    try {
      await send(step);
    } catch (error) {
      if (error.isConflict) {
        hasMetAnother = true;
        await go(here());
      }
      throw error;
    }
    saves.push({ step, place: here() });
    remember();
  }
}

async function moveOn() {
  const exercise = answer.exercise;
  await go({ exercise, answer: answer.id, move: hasMetAnother ? "apart" : "open" });
  hasMetAnother = false;
  if (answer && answer.exercise !== exercise) {
    one("#notice").innerHTML += ` ${words("next-exercise")}`;
    scrollTo(0, 0);
  }
}

function openItem(before, text = before?.text ?? "", isComment = false) {
  editing = { before, isComment };
  itemForm.elements.text.value = text;
  itemForm.elements.points.value = shown(before?.points ?? 0);
  itemForm.elements.remove.hidden = !before;
  one("#item .problem").textContent = "";
  itemDialog.showModal();
}

async function changeItem(after) {
  const { before, isComment } = editing;
  const position = before ? answer.items.findIndex((item) => item.text === before.text) : answer.items.length;
  const draft = entered();
  try {
    await commit([{ kind: "item", exercise: answer.exercise, position: Math.max(position, 0), before, after }]);
  } catch (error) {
    hasMetAnother = false;
    if (error.isConflict) editing.before = answer.items.find((item) => item.text === before.text) ?? null;
    throw error;
  }
  for (const [key, own] of drafts) {
    if (before && after && key.startsWith(`${answer.exercise} `)) {
      own.items = own.items.map((text) => (text === before.text ? after.text : text));
    }
  }
  if (!before) {
    const rest = { comment: isComment ? "" : draft.comment, points: after.points ? "" : draft.points };
    drafts.set(draftKey(), { ...draft, ...rest, items: [...draft.items, after.text] });
  }
  itemDialog.close();
  notify(words("saved-rubric"));
  await go(here());
}

const actions = {
  async save() {
    const { items, points, comment, files, cases } = entered();
    const score = points.trim() ? number(points) : null;
    const isChoice = score === null && files.length > 0 && !comment.trim();
    if (Number.isNaN(score) || score < 0) throw new Refusal(words("not-a-number"));
    if (score === null && byRubric() === null && !isChoice) throw new Refusal(words("choose-first"));
    if (!cases.length) throw new Refusal(words("choose-students"));
    const mark = { score, rubric: items, comment: comment.trim(), answer: answer.exercise === "*" ? "" : answer.id };
    const total = score ?? byRubric();
    await commit([...choosing(files), ...marking(cases, isChoice ? null : mark)]);
    drafts.delete(draftKey());
    notify(isChoice ? words("saved-file") : `${words("saved")} ${shown(total)} / ${shown(answer.most)}.`);
    await moveOn();
  },
  async takeBack() {
    await commit([...choosing([]), ...marking(entered().cases, null)]);
    drafts.delete(draftKey());
    notify(words("taken-back"));
    await go(here());
  },
  async undo() {
    if (!saves.length) return;
    const { step, place } = saves.at(-1);
    const refusal = await send(swapped(step)).catch((error) => error);
    if (refusal && !refusal.isConflict) throw refusal;
    saves.pop();
    remember();
    await go(place);
    if (refusal) throw refusal;
    notify(words("undone"));
  },
  digit(index) {
    const box = [...boxes("item"), ...boxes("file")][index];
    if (!box) return;
    box.checked = !box.checked;
    changed(box);
  },
  full() {
    const silent = answer.items.filter((item) => !item.points && ticked("item").includes(item.text));
    tick("item", [...answer.items.filter((item) => item.points > 0), ...silent].map((item) => item.text));
    // Items that add up to more than the points exclude each other.
    const sum = answer.items.reduce((total, item) => total + Math.max(item.points, 0), answer.start);
    if (Math.abs(sum - answer.most) > 1e-6) tick("item", silent.map((item) => item.text));
    one("#points").value = Math.abs(byRubric() - answer.most) < 1e-6 ? "" : shown(answer.most);
    changed();
  },
  zero() {
    tick("item", ticked("item").filter((text) => answer.items.find((item) => item.text === text).points <= 0));
    one("#points").value = "0";
    changed();
  },
  points: () => one("#points").select(),
  comment: () => one("#comment").focus(),
  add: () => one('[data-do="add"]') && openItem(null),
  reuse: () => openItem(null, one("#comment").value.trim().replace(/\s+/g, " "), true),
  edit: (index) => openItem(answer.items[index]),
  remove: () => changeItem(null),
  item() {
    const points = number(itemForm.elements.points.value);
    if (Number.isNaN(points)) throw new Refusal(words("not-a-number"));
    return changeItem({ text: itemForm.elements.text.value.trim(), points });
  },
  async start() {
    await commit([{ kind: "start", exercise: answer.exercise, before: answer.start, after: answer.start ? 0 : answer.most }]);
    notify(words("saved-rubric"));
    await go(here());
  },
  only(id) {
    tick("case", [id]);
    changed();
  },
  next: () => go({ ...here(), case: "", move: "next" }),
  previous: () => go({ ...here(), case: "", move: "previous" }),
  open() {
    notify("");
    return moveOn();
  },
  queue: (exercise) => go({ exercise }),
  exercise: () => actions.queue((one(".queues [aria-current] + button") ?? one(".queues button")).dataset.value),
  async code() {
    withCode = !withCode;
    await go(here());
    if (withCode) one("#code h2").scrollIntoView({ block: "center" });
  },
  codeOf(id) {
    withCode = true;
    drafts.set(draftKey(), entered());
    return go({ ...here(), case: id });
  },
  search: () => one("#find input").select(),
  find: () => go({ ...here(), find: one("#find input").value }),
  names() {
    const isHidden = document.body.classList.toggle("nameless");
    one('[data-do="names"]').ariaPressed = isHidden;
    stored("nameless", isHidden);
  },
  help: () => one("#help").showModal(),
  close: () => one("dialog[open]").close(),
};

// One thing at a time, so that a key pressed during a save concerns the next answer. After a refusal, such keys are dropped.
let queue = Promise.resolve();
let waiting = 0;
let drops = 0;
function run(action) {
  const known = drops;
  waiting += 1;
  view.ariaBusy = true;
  queue = queue.then(async () => {
    try {
      if (known === drops) await action();
    } catch (error) {
      drops += 1;
      if (!(error instanceof Refusal)) reportError(error);
      else if (itemDialog.open) one("#item .problem").innerHTML = error.message;
      else notify(error.message, "bad");
    }
    view.ariaBusy = --waiting > 0;
  });
}

function act(name, value) {
  if (answer || ["names", "help", "close", "undo"].includes(name)) run(() => actions[name](value));
}

const KEYS = {
  enter: "save", f: "full", 0: "zero", p: "points", c: "comment", r: "add", j: "next", k: "previous", n: "open",
  e: "exercise", a: "code", u: "undo", h: "names", "/": "search", "?": "help",
};

document.addEventListener("keydown", (event) => {
  const { target } = event;
  const key = event.key?.toLowerCase();
  if (one("dialog[open]") || event.isComposing) return;
  if (target.matches("textarea, input:not([type=checkbox])")) {
    if (key === "escape") view.focus({ preventScroll: true });
    if (key !== "enter" || event.shiftKey || target.id !== "comment") return;
  } else if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "enter" && target.matches("button, a, summary")) return;
  const isDigit = /^[1-9]$/.test(key);
  if (!isDigit && !Object.hasOwn(KEYS, key)) return;
  event.preventDefault();
  if (!event.repeat) act(isDigit ? "digit" : KEYS[key], key - 1);
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-do]");
  if (button) act(button.dataset.do, button.dataset.value);
  // After a click with the mouse, Enter still saves.
  if (event.detail && !one("dialog[open]") && event.target.closest("button, summary")) view.focus({ preventScroll: true });
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  act({ mark: "save", find: "find" }[event.target.id] ?? "item");
});

view.addEventListener("input", (event) => changed(event.target));
one("#language").addEventListener("click", (event) => (event.currentTarget.hash = location.hash));
addEventListener("beforeunload", (event) => drafts.size && event.preventDefault());

if (stored("nameless")) actions.names();
remember();
run(() => go(Object.fromEntries(new URLSearchParams(location.hash.slice(1)))));
