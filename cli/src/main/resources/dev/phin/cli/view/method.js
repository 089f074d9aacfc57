/* global data, byId, element, visible, number, count, signed, Listing, Picture, Finder, markChanges, bytecodeFor */

const listings = data.columns.map(column => new Listing(column));
const stages = listings.filter(listing => listing.isIr);
const picture = new Picture(block => select(`block ${block}`));
const finder = new Finder();
let pictured;
let selection;

/** The call from which the reader went to each helper. */
const departures = new Map();

/** Highlights a value, block, line or offset everywhere, and brings it level with the row that was chosen. */
function select(key, chosen, distance) {
  selection = key;
  const found = new Map(stages.map(stage => [stage, stage.rowsWith(key)]));
  for (const bytecode of [listings[0], listings.at(-1)]) {
    const isInput = bytecode.text === listings[0].text; // as is the output of a method that was kept
    const stage = stages.at(isInput ? 0 : -1);
    const rows = key?.startsWith("value ") ? bytecodeFor(bytecode, stage, found.get(stage)) : bytecode.rowsWith(key);
    found.set(bytecode, isInput ? [...rows, ...accessesOf(bytecode, key, found.get(stage))] : rows);
  }
  for (const [listing, rows] of found) {
    listing.select(key, rows);
    const main = listing.definitionAmong(rows);
    if (main && listing !== chosen) listing.scrollToRow(main.index, distance);
    else if (main && /^(block|offset)/.test(key)) listing.moveCursor(main.index);
  }
  drawGraph();
}

/** The loads and stores of a value's variable in the input, on the lines that have the value. */
function accessesOf(bytecode, key, rows) {
  const slot = stages[0].slots.get(/^value ([\w$]+)/.exec(key)?.[1]);
  const lines = new Set(rows.map(row => row.line));
  const access = new RegExp(`: (.load|.store|iinc) ${slot}(,|$)`);
  return slot ? bytecode.rows.filter(row => lines.has(row.line) && access.test(row.text)) : [];
}

function drawGraph() {
  const main = pictured.definitionAmong(pictured.selected);
  const rows = !main ? [] : selection.startsWith("block ") ? [main] : [main, ...pictured.selected];
  if (main) byId("graph-function").selectedIndex = main.function;
  picture.show(pictured.graphs[byId("graph-function").selectedIndex], rows.map(row => row.block));
}

function showFunction(listing, index) {
  if (listing !== pictured) return;
  byId("graph-function").selectedIndex = index;
  picture.show(pictured.graphs[index], pictured.selected.filter(row => row.function === index).map(row => row.block));
}

/** Goes from a call to its helper, and from the helper's heading back. */
function follow(listing, key, row) {
  const rows = listing.rowsWith(key);
  if (row.kind !== "function") departures.set(key, row);
  const call = rows.find(it => it === departures.get(key)) ?? rows.find(it => it.kind !== "function");
  const target = row.kind === "function" ? call : rows.find(it => it.kind === "function");
  if (!target) return;
  listing.moveCursor(target.index, key);
  showFunction(listing, target.function);
}

/** Acts on what was clicked, or entered from the keyboard. */
function activate(listing, key, row) {
  if (key === "leaves" || key === "arrives") {
    const other = row[key].listing;
    other.setShown(true);
    other.scrollToRow(row[key].row.index, listing.distanceOf(row.index));
    other.moveCursor(row[key].row.index);
    other.scroller.focus();
    makeCurrent(other);
  } else if (key.startsWith("function ")) {
    follow(listing, key, row);
  } else {
    select(key === selection ? undefined : key, listing, listing.distanceOf(row.index));
  }
}

function makeCurrent(listing) {
  if (listing === finder.listing) return;
  for (const other of listings) other.node.classList.toggle("current", other === listing);
  finder.follow(listing);
  if (!listing.isIr || listing === pictured) return;
  pictured = listing;
  byId("graph-title").textContent = `Graph: ${visible(listing.title)}`;
  byId("graph-function").replaceChildren(...listing.graphs.map(graph => element("option", "", visible(graph.name))));
  byId("graph-function").hidden = listing.graphs.length === 1;
  drawGraph();
}

function addColumn(listing) {
  const earlier = listing.isIr ? stages[stages.indexOf(listing) - 1] : listings[0];
  const growth = earlier ? listing.bytes - earlier.bytes : 0;
  const size = element("span", "faint", (listing.isIr ? "~" : "") + count(listing.bytes, "byte"));
  size.title = listing.isIr ? "At most this much bytecode, if lowered here" : "Bytes of code";
  listing.head.append(size, element("span", growth < 0 ? "good" : "bad", growth ? signed(growth) : ""), listing.hits);
  listing.onActivate = (key, row) => activate(listing, key, row);
  // Not when a mouse gives the focus: rows that are drawn anew under a pressed button lose the click.
  listing.node.addEventListener("focusin", event => event.target.matches(":focus-visible") && makeCurrent(listing));
  listing.node.addEventListener("click", () => makeCurrent(listing), { capture: true });
  listing.head.addEventListener("click", () => listing.scroller.focus());
  byId("steps").append(listing.toggle);
  byId("columns").append(listing.node);
  listing.setFullNames(false);
}

const name = visible(`${data.owner}.${data.name}`);
document.title = `${name} \u00b7 Phin`;
byId("name").textContent = name;
byId("name").title = name + visible(data.descriptor);
byId("sizes").append(
  `${number(listings[0].bytes)} \u2192 ${count(listings.at(-1).bytes, "byte")} `,
  element("span", "faint", visible(data.outcome)));
byId("origin").textContent = byId("origin").title = visible(`${data.location} \u00b7 ${data.invocation}`);
stages.slice(1).forEach((stage, index) => markChanges(stages[index], stage));
listings.forEach(addColumn);
if (data.idle.length) byId("steps").append(element("span", "faint", `No change: ${data.idle.map(visible).join(", ")}`));
makeCurrent(stages[0]);

byId("full").onchange = event => listings.forEach(listing => listing.setFullNames(event.target.checked));
byId("graph-function").onchange = ({ target: { selectedIndex } }) => {
  pictured.scrollToRow(pictured.rows.findIndex(row => row.function === selectedIndex), 0);
  showFunction(pictured, selectedIndex);
};
addEventListener("keydown", event => {
  if (event.key === "Escape") {
    select(undefined);
    finder.listing.scroller.focus();
  } else if (event.key === "/" && event.target !== finder.field) {
    event.preventDefault();
    finder.field.focus();
    finder.field.select();
  }
});
addEventListener("resize", () => listings.forEach(listing => listing.draw()));
