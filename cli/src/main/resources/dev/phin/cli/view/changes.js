/* exported markChanges */

/** Marks the rows that a pass adds, removes and moves. Names are stable from pass to pass, so rows can be compared. */
function markChanges(earlier, later) {
  const place = row => `${row.function} ${row.block} ${row.text}`;
  const [before, after] = [earlier, later].map(listing => new Set(listing.rows.map(place)));
  const gone = earlier.rows.filter(row => !after.has(place(row)));
  const fresh = later.rows.filter(row => !before.has(place(row)));
  for (const row of gone) row.doomed = true;
  for (const row of fresh) row.added = true;

  // A row is the same if it defines the same name, or else if it does the same on the same line.
  const name = row => (row.kind === "label" ? `block ${row.block}` : row.result && `value ${row.result}`);
  const deed = row => `${row.text.replace(/^.*? = /, "")} @${row.line}`;
  const spot = row => `${row.block} ${row.op} @${row.line}`;
  const [byName, byDeed, bySpot] = [name, deed, spot].map(key => Map.groupBy(fresh.filter(row => row.block), key));
  const entries = Map.groupBy(later.graphs.flatMap(graph => graph.edges), edge => edge.to);
  const order = new Map([...later.blocks].map((block, index) => [block, index]));

  const kindOf = (from, to) => {
    if (from.function !== to.function) return "extracted";
    const wasJoined = !later.blocks.has(from.block);
    const wasCutOff = !earlier.blocks.has(to.block) && entries.get(to.block)?.length === 1;
    if (from.block === to.block || wasJoined || wasCutOff) return undefined;
    return order.get(to.block) < order.get(from.block) ? "hoisted" : "sunk";
  };
  for (const from of gone) {
    const elsewhere = bySpot.get(spot(from))?.filter(row => row.function !== from.function && !row.result && !row.arrives);
    const twins = name(from) && byName.has(name(from)) ? byName.get(name(from))
      : elsewhere?.length && !from.result ? elsewhere
      : from.isJump ? undefined : byDeed.get(deed(from));
    const to = twins?.find(row => row.block === from.block) ?? twins?.[0];
    const kind = to && kindOf(from, to);
    if (kind) {
      from.doomed = to.added = false;
      from.leaves = { kind, row: to, listing: later };
      to.arrives ??= { kind, row: from, listing: earlier };
    } else if (to?.text === from.text) {
      from.doomed = to.added = false;
    }
  }
}
