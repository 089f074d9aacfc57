const listings = data.columns.map(column => new Listing(column));
const stages = listings.filter(listing => listing.isIr);
const picture = new Picture(block => select(`block ${block}`));
let current = stages.at(-1);
let pictured = current;
let selection;

/** Highlights a value, block, line or offset everywhere, and brings it level with the row that was clicked. */
function select(key, clicked, distance) {
  selection = key;
  let marked = [];
  for (const listing of listings) {
    const found = listing.select(key);
    const definition = found.find(index => listing.tokensOf(listing.rows[index]).find(t => t[0].trim())?.[2] === key);
    const index = definition ?? found[0];
    if (index === undefined) continue;
    const isJump = /^(block|offset)/.test(key);
    if (listing !== clicked) listing.scrollToRow(index, distance);
    else if (isJump) revealRow(listing, index);
    if (listing === pictured) {
      marked = isJump ? [key.split(" ")[1]] : [index, ...found].map(i => listing.rows[i].block);
      byId("graph-function").selectedIndex = listing.rows[index].function;
    }
  }
  picture.show(pictured.graphs[byId("graph-function").selectedIndex], marked);
}

function revealRow(listing, index) {
  const distance = index * ROW_HEIGHT - listing.scroller.scrollTop;
  if (distance < 0 || distance > listing.scroller.clientHeight - ROW_HEIGHT) listing.scrollToRow(index);
}

function makeCurrent(listing) {
  current = listing;
  for (const other of listings) other.node.classList.toggle("current", other === listing);
  if (!listing.isIr || (listing === pictured && picture.graph)) return;
  pictured = listing;
  byId("graph-title").textContent = `Graph: ${visible(listing.title)}`;
  byId("graph-function").replaceChildren(...listing.graphs.map(graph => element("option", "", visible(graph.name))));
  byId("graph-function").hidden = listing.graphs.length === 1;
  picture.show(listing.graphs[0], []);
}

function findNext(text) {
  const { rows } = current;
  const start = rows.findIndex(row => row.found) + 1;
  for (const row of rows) row.found = false;
  const matches = row => row.text.toLowerCase().includes(text.toLowerCase());
  const later = rows.findIndex((row, i) => i >= start && matches(row));
  const index = !text ? -1 : later >= 0 ? later : rows.findIndex(matches);
  byId("find").classList.toggle("missing", !!text && index < 0);
  if (index >= 0) {
    rows[index].found = true;
    revealRow(current, index);
  }
  current.draw();
}

function change(bytes) {
  return element("span", bytes < 0 ? "good" : "bad", bytes ? signed(bytes) : "");
}

function addColumn(listing) {
  const earlier = listing.isIr ? stages[stages.indexOf(listing) - 1] : listings[0];
  if (listing.isIr && earlier) listing.compareWith(earlier);
  const size = element("span", "faint", (listing.isIr ? "~" : "") + count(listing.bytes, "byte"));
  size.title = listing.isIr ? "At most this much bytecode, if lowered here" : "Bytes of code";
  listing.head.append(size, change(earlier ? listing.bytes - earlier.bytes : 0), listing.hits);
  listing.node.addEventListener("click", event => {
    const key = event.target.dataset.key;
    const distance = event.target.closest(".row")?.getBoundingClientRect().top - listing.scroller.getBoundingClientRect().top;
    makeCurrent(listing);
    if (key) select(key === selection ? undefined : key, listing, distance);
  });
  const toggle = element("button", "", visible(listing.title));
  toggle.title = "Show or hide this column";
  toggle.setAttribute("aria-pressed", "true");
  toggle.onclick = () => {
    listing.node.hidden = !listing.node.hidden;
    toggle.setAttribute("aria-pressed", !listing.node.hidden);
    listing.draw();
  };
  byId("steps").append(toggle);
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
listings.forEach(addColumn);
if (data.idle.length) byId("steps").append(element("span", "faint", `No change: ${data.idle.map(visible).join(", ")}`));
makeCurrent(stages[0]);

byId("full").onchange = event => listings.forEach(listing => listing.setFullNames(event.target.checked));
byId("graph-function").onchange = event => {
  pictured.scrollToRow(pictured.rows.findIndex(row => row.function === event.target.selectedIndex), 0);
  picture.show(pictured.graphs[event.target.selectedIndex], []);
};
byId("find").onkeydown = event => {
  if (event.key === "Enter") findNext(event.target.value);
};
addEventListener("keydown", event => event.key === "Escape" && select(undefined));
addEventListener("resize", () => listings.forEach(listing => listing.draw()));
