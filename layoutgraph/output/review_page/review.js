// The review page. index.js calls showIndex, and each document's script calls showSheet.
// A document's text only ever becomes text nodes, never markup.
"use strict";

const STORAGE_KEY = `layoutgraph corrections ${location.pathname}`;
const LIST_STEP = 200;
const $ = (id) => document.getElementById(id);

let index; // all documents, in brief
let entry; // the one that is open
let result; // its result
let selected; // the name of the field that a click on the page fills
let listLength = LIST_STEP;
let unsaved = false;
const overlays = new Map(); // by page number
const reviewed = new Map(remembered()); // the records of corrections.json, by identity

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function shape(tag, attributes, kind) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return kind ? coloured(made, kind) : made;
}

function coloured(made, kind) {
  made.style.setProperty("--colour", index.colours[kind]);
  return made;
}

function rectangle([left, top, right, bottom], className, kind) {
  return shape("rect", { x: left, y: top, width: right - left, height: bottom - top, class: className }, kind);
}

const centre = (box) => [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2];
const identity = (listed) => JSON.stringify([listed.source, listed.sha256, listed.pages]);

// Corrections. The browser keeps them between visits where it may; the saved file is what counts.

function remembered() {
  try {
    return JSON.parse(localStorage.getItem(STORAGE_KEY)) ?? [];
  } catch {
    return [];
  }
}

function extractedFields() {
  return Object.fromEntries(
    Object.entries(result.fields).map(([name, { value, page, box }]) => [name, { value, page, box, corrected: false }]),
  );
}

const currentFields = () => reviewed.get(identity(entry))?.fields ?? extractedFields();

function record(fields) {
  if (fields) reviewed.set(identity(entry), { source: entry.source, sha256: entry.sha256, fields });
  else reviewed.delete(identity(entry));
  unsaved = true;
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify([...reviewed]));
  } catch {
    // Storage is full or switched off; leaving the page still asks first.
  }
  renderList();
  renderState();
}

function correct(name, text, page, box) {
  const value = text.trim() || null;
  record({ ...currentFields(), [name]: { value, page: value && page, box: value && box, corrected: true } });
  light(currentFields()[name]);
}

function typed(name, text) {
  // Trimming what was clicked keeps its box; other text stands somewhere else.
  const before = currentFields()[name];
  const trimmed = before?.box && before.value.includes(text.trim());
  correct(name, text, trimmed ? before.page : null, trimmed ? before.box : null);
}

function picked(node, page, extend) {
  if (!selected) return;
  const before = currentFields()[selected];
  if (extend && before?.box && before.page === page.number) {
    const box = node.box.map((side, i) => (i < 2 ? Math.min : Math.max)(side, before.box[i]));
    correct(selected, `${before.value} ${node.text}`, page.number, box);
  } else {
    correct(selected, node.text, page.number, node.box);
  }
  renderFields();
}

function save() {
  const documents = index.entries.map((listed) => reviewed.get(identity(listed))).filter(Boolean);
  const text = JSON.stringify({ layoutgraph_corrections: 1, documents }, null, 1);
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  element("a", { href, download: "corrections.json" }).click();
  unsaved = false;
}

// The pages

function keyNodes(value) {
  const page = result.pages.find(({ number }) => number === value.page);
  if (!page || !value.nodes) return [];
  const links = page.links.filter((link) => link.kind === "key_value" && value.nodes.includes(link.target));
  if (links.length) return page.nodes.filter((node) => links.some((link) => link.source === node.id));
  const distance = (node) => Math.hypot(...centre(node.box).map((at, axis) => at - centre(value.box)[axis]));
  const namesakes = page.nodes.filter((node) => value.key && node.text.includes(value.key));
  return namesakes.sort((a, b) => distance(a) - distance(b)).slice(0, 1);
}

function light(value) {
  document.querySelectorAll(".lit").forEach((lit) => lit.remove());
  const overlay = value?.box && overlays.get(value.page);
  if (!overlay) return;
  const lit = rectangle(value.box, "lit value");
  overlay.append(...keyNodes(value).map((node) => rectangle(node.box, "lit key")), lit);
  return lit;
}

const reveal = (value) => light(value)?.scrollIntoView({ block: "nearest" });

function linkLine(source, target, kind) {
  const [[x1, x2], [y1, y2]] = [0, 1].map((axis) => {
    const low = Math.max(source[axis], target[axis]);
    const high = Math.min(source[axis + 2], target[axis + 2]);
    if (low <= high) return [(low + high) / 2, (low + high) / 2];
    return source[axis] < target[axis] ? [high, low] : [low, high];
  });
  return shape("line", { x1, y1, x2, y2, class: "link" }, kind);
}

function pageView(page, picture) {
  const overlay = shape("svg", { viewBox: `0 0 ${page.width} ${page.height}` });
  const boxes = new Map(page.nodes.map((node) => [node.id, node.box]));
  for (const node of page.nodes) {
    const box = overlay.appendChild(rectangle(node.box, "node", node.role));
    box.appendChild(shape("title", {})).textContent = node.text;
    box.onmousedown = (event) => event.preventDefault(); // a shift-click would select text
    box.onclick = (event) => picked(node, page, event.shiftKey);
  }
  for (const { source, target, kind } of page.links) {
    if (boxes.has(source) && boxes.has(target)) overlay.append(linkLine(boxes.get(source), boxes.get(target), kind));
  }
  overlays.set(page.number, overlay);
  const view = element("div", { className: "page" }, element("img", { src: picture, alt: `Page ${page.number}` }), overlay);
  view.style.aspectRatio = `${page.width} / ${page.height}`;
  return view;
}

// The fields and items

function located(name) {
  // An unchanged field has its key in the result.
  const field = currentFields()[name];
  const extracted = result.fields[name];
  return field && !field.corrected && field.value === extracted?.value ? extracted : field;
}

function fieldRow(name) {
  const value = currentFields()[name]?.value ?? "";
  const input = element("textarea", { rows: 1, value, name, ariaLabel: name, spellcheck: false });
  const row = element("tr", {}, element("th", {}, name), element("td", {}, input), element("td", {}));
  row.dataset.name = name;
  row.onmouseenter = () => reveal(located(name));
  row.onmouseleave = () => light(selected && located(selected));
  input.oninput = () => typed(name, input.value);
  input.onfocus = () => select(name);
  return row;
}

function select(name) {
  selected = name;
  reveal(name && located(name));
  renderState();
}

function renderFields() {
  const names = new Set([...Object.keys(currentFields()), ...(selected ? [selected] : [])]);
  $("fields").replaceChildren(...[...names].map(fieldRow));
  $("names").replaceChildren(...index.fields.filter((name) => !names.has(name)).map((value) => element("option", { value })));
  [...$("fields").querySelectorAll("textarea")].find((input) => input.name === selected)?.focus();
  renderState();
}

function renderState() {
  for (const row of $("fields").rows) {
    const value = located(row.dataset.name);
    row.classList.toggle("selected", row.dataset.name === selected);
    row.classList.toggle("corrected", Boolean(value?.corrected));
    row.classList.toggle("unsure", value?.confidence < index.min_confidence);
    row.lastChild.textContent = value?.derived ? "derived" : (value?.confidence?.toFixed(2) ?? "");
  }
  const corrected = Object.values(currentFields()).some((field) => field.corrected);
  Object.assign($("checked"), { checked: reviewed.has(identity(entry)), disabled: corrected });
  $("undo").hidden = !corrected;
  document.body.classList.toggle("picking", Boolean(selected));
}

function renderItems() {
  const names = Object.keys(index.item_cells).filter((name) => result.line_items.some((item) => name in item));
  const cell = (value, name) => {
    const made = element("td", { className: index.item_cells[name] }, value?.value ?? "");
    made.classList.toggle("unsure", value?.confidence < index.min_confidence);
    return Object.assign(made, { onmouseenter: () => reveal(value), onmouseleave: () => light() });
  };
  $("items").replaceChildren(
    element("tr", {}, ...names.map((name) => element("th", { className: index.item_cells[name] }, name))),
    ...result.line_items.map((item) => element("tr", {}, ...names.map((name) => cell(item[name], name)))),
  );
}

// The list, and opening a document

function listButton(listed) {
  const badges = [
    reviewed.has(identity(listed)) ? "checked" : listed.needs_review && "review",
    listed.duplicate_of && "duplicate",
  ].filter(Boolean);
  return element(
    "button",
    { onclick: () => openDocument(listed), ariaCurrent: listed === entry ? "true" : null },
    listed.source,
    ...badges.map((name) => element("span", { className: `badge ${name}` }, name)),
    element("small", {}, listed.gist),
  );
}

function renderList() {
  const wanted = $("filter").value.toLowerCase();
  const matches = index.entries.filter(({ source, gist }) => `${source} ${gist}`.toLowerCase().includes(wanted));
  $("list").replaceChildren(...matches.slice(0, listLength).map(listButton));
  $("more").hidden = matches.length <= listLength;
  const done = index.entries.filter((listed) => reviewed.has(identity(listed)));
  const due = [index.entries, done].map((group) => group.filter((listed) => listed.needs_review).length);
  $("counts").textContent = `${index.entries.length} read, ${due[0] - due[1]} to review, ${done.length} checked`;
  $("save").disabled = !done.length;
}

function openDocument(listed) {
  [entry, selected] = [listed, undefined];
  $("editor").hidden = true;
  $("source").textContent = listed.source;
  $("verdict").replaceChildren();
  $("pages").replaceChildren();
  const script = element("script", { src: `index_files/sheet-${listed.key}.js` });
  script.onload = () => script.remove();
  script.onerror = () => $("pages").replaceChildren("This document's pages are missing. Run the command again.");
  document.body.append(script);
  renderList();
}

function showSheet(sheet) {
  if (sheet.key !== entry.key) return; // another was opened while this one loaded
  result = sheet.document;
  overlays.clear();
  $("pages").replaceChildren(...result.pages.map((page, i) => pageView(page, sheet.pictures[i])));
  $("pages").scrollTop = 0;
  const notes = [...result.review_reasons, ...(entry.duplicate_of ? [`a duplicate of ${entry.duplicate_of}`] : [])];
  $("verdict").replaceChildren(
    element("div", { className: "hint" }, `${result.kind}, ${result.pages.length > 1 ? "pages" : "page"} ${entry.pages}`),
    ...notes.map((note) => element("p", { className: "review" }, note)),
  );
  $("editor").hidden = false;
  renderFields();
  renderItems();
}

function showIndex(given) {
  index = given;
  $("legend").append(...Object.keys(index.colours).map((kind) => coloured(element("span", {}, kind), kind)));
  $("failures").hidden = !index.failures.length;
  $("failures").firstChild.textContent = `${index.failures.length} failed`;
  for (const [label, cause] of index.failures) $("failures").append(element("p", {}, `${label}: ${cause}`));
  if (index.entries.length) openDocument(index.entries[0]);
  else renderList();
}

function addField(event) {
  event.preventDefault();
  selected = $("new-name").value.trim().toLowerCase().replace(/\s+/g, "_") || undefined;
  $("new-name").value = "";
  renderFields();
}

function undo() {
  selected = undefined;
  record(null);
  renderFields();
  light();
}

$("add").onsubmit = addField;
$("undo").onclick = undo;
$("save").onclick = save;
$("checked").onchange = () => ($("checked").checked ? record(extractedFields()) : undo());
$("graph").onchange = () => document.body.classList.toggle("graph", $("graph").checked);
$("filter").oninput = renderList;
$("more").onclick = () => {
  listLength += LIST_STEP;
  renderList();
};
onkeydown = (event) => {
  if (event.key !== "Escape" || !selected) return;
  document.activeElement.blur();
  select(undefined);
};
onbeforeunload = (event) => {
  if (unsaved) event.preventDefault();
};
