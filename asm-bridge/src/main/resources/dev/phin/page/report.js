/* global data, byId, element, visible, number, count */

const FIRST_ROWS = 12;
const HOTSPOT_LIMIT = 8000;
const limit = data.splitLimit ?? data.limit;
const inputs = data.inputs ?? data.files.map(file => file.input);

const KEPT = {
  no_gain: "Rewriting them saved nothing.",
  excluded: "Excluded by an option.",
  template: "Other tools copy their bytecode.",
  unsupported: "They hold something that cannot be carried over.",
  error: "Phin or one of its passes failed on them, which is a bug.",
};
const STATUS = {
  over: "Fails the check.",
  runs_once: "Runs once, so it passes.",
  accepted: "Excluded, or in the baseline.",
  near: "Close to the limit.",
};

const runsOnce = method => method.name === "<clinit>" && (!method.loops || (method.outcome === "split" && method.detail.includes("runs once")));
const faint = text => element("span", "faint", text);
const nameOf = text => element("span", "name", visible(text));
const percent = (before, after) => (before === after ? "0%" : `${after < before ? "\u2212" : "+"}${(Math.abs(after / before - 1) * 100).toFixed(1)}%`);
const sum = (list, field) => list.reduce((total, item) => total + item[field], 0);

function methodName(method) {
  const name = nameOf(`${method.class.split("/").at(-1)}.${method.name}`);
  name.title = visible(`${method.class.replaceAll("/", ".")}.${method.name}${method.descriptor}`) + "\n" + visible(method.location);
  return name;
}

/** With several inputs, the one that holds a method. */
function inputOf(method) {
  const holders = inputs.filter(input => method.location.startsWith(input) && /^[!/\\]?$/.test(method.location.charAt(input.length)));
  return inputs.length > 1 && holders.length ? element("div", "input faint", visible(holders.sort().at(-1))) : "";
}

function origin() {
  return element("p", "origin faint", `${inputs.length === 1 ? "Input" : "Inputs"}: ${visible(inputs.join(", "))}`,
    element("br"), element("code", "", visible(data.invocation)));
}

/** A check's verdict comes first, since the rest tells only what optimizing would leave. */
function notes(method) {
  if (!method.status) return visible(method.detail) || (runsOnce(method) && method.sizeAfter > limit ? "Runs once, so its size does no harm." : "");
  const isUncompiled = method.status === "over" && method.sizeBefore > HOTSPOT_LIMIT;
  return [
    STATUS[method.status],
    isUncompiled ? "HotSpot does not compile it." : "",
    data.samples ? `${Math.round((100 * method.samples) / data.samples)}% of the time.` : "",
    method.detail ? `If optimized: ${visible(method.detail)}` : "",
  ].filter(Boolean).join(" ");
}

function card(title, figure, detail, style = "") {
  return element("div", "card", faint(title), element("b", style, figure), faint(detail));
}

function sizeCard(title, before, after) {
  return card(title, percent(before, after), `${number(before)} \u2192 ${count(after, "byte")}`, after < before ? "good" : "");
}

function bar(size, scale, style = "") {
  const node = element("div", `bar ${style}`);
  node.style.width = `${(100 * Math.max(0, size)) / scale}%`;
  return node;
}

/** Each column is a heading, a style, and what makes a cell's content from an item. Long tables start folded. */
function table(columns, items, firstRows = FIRST_ROWS) {
  const row = item => element("tr", "", ...columns.map(([, style, cell]) => element("td", style, ...[cell(item)].flat())));
  const body = element("tbody", "", ...items.slice(0, firstRows).map(row));
  const head = element("thead", "", element("tr", "", ...columns.map(([title, style]) => element("th", style, title))));
  const more = element("button", "more", `Show all ${number(items.length)}`);
  more.hidden = items.length <= firstRows;
  more.onclick = () => {
    for (const item of items.slice(firstRows)) body.append(row(item));
    more.hidden = true;
  };
  return items.length ? element("div", "", element("table", "", head, body), more) : "";
}

function section(id, title, lead, ...content) {
  const node = element("section", "", element("h2", "", title), element("p", "faint", ...[lead].flat()), ...content);
  node.id = id;
  return node;
}

function pieces(method) {
  if (!method.helpers.length) return "";
  const parts = [{ name: method.name, size: method.sizeAfter }, ...method.helpers];
  return element("details", "",
    element("summary", "", `Split: ${count(method.helpers.length, "helper")}`),
    element("ul", "pieces", ...parts.map(part => element("li", "", nameOf(part.name), " ", faint(count(part.size, "byte"))))));
}

/** Methods against the limit: each one before, then after, with a bar for each of its helpers. */
function largest(title, methods, after) {
  if (!methods.length) return section("largest", title, `No method is near ${count(limit, "byte")}.`);
  const scale = 1.08 * methods.reduce((most, method) => Math.max(most, method.sizeBefore, method.sizeAfter), limit);
  const sized = (name, size, style) => {
    const node = bar(size, scale, size > limit ? `${style} over` : style);
    node.title = `${visible(name)}: ${count(size, "byte")}`;
    return node;
  };
  const bars = method => element("div", "scale",
    sized(method.name, method.sizeBefore, "before"),
    sized(method.name, method.sizeAfter, ""),
    ...method.helpers.map(helper => sized(helper.name, helper.size, "helper")));
  const key = (style, text) => [element("span", `key bar ${style}`), text];
  const node = section("largest", title,
    [limit === HOTSPOT_LIMIT ? "HotSpot never compiles a method over the line." : "The line is the split limit.",
      ...key("before", "before"), ...key("", after), ...key("helper", "helper"), ...key("over", "over the line")],
    table([
      ["Method", "", method => [methodName(method), inputOf(method), element("div", "faint", notes(method)), pieces(method)]],
      ["Before", "figure", method => element("span", method.sizeBefore > limit ? "bad" : "", number(method.sizeBefore))],
      ["After", "figure", method => element("span", method.sizeAfter > limit ? "bad" : "", number(method.sizeAfter))],
      [element("span", "limit", number(limit)), "wide", bars],
    ], methods));
  node.style.setProperty("--limit", `${(100 * limit) / scale}%`);
  return node;
}

/** What each pass reckons it saved, what splitting added, and the rest. So they add up to the total. */
function byPass() {
  const rows = Object.entries(data.passes).map(([name, it]) => ({ name, saved: it.bytesSaved, changes: it.changes }));
  const total = data.totals.codeBefore - data.totals.codeAfter;
  const rest = { name: "lowering and the rest", saved: total - sum(rows, "saved") };
  return savings("passes", "By pass", `Bytes of code, ${number(total)} in all. Each pass gives its own estimate.`, "Pass",
    rows.length || total ? [...rows, rest] : [], ["Changes", "figure", pass => (pass.changes ? number(pass.changes) : "")]);
}

function savings(id, title, lead, heading, items, extra) {
  const scale = items.reduce((most, item) => Math.max(most, item.saved), 1);
  return section(id, title, items.length ? lead : "Nothing changed.", table([
    [heading, "", item => nameOf(item.name)],
    extra,
    ["Saved", "figure", item => number(item.saved).replace("-", "\u2212")],
    ["", "share", item => bar(item.saved, scale)],
  ], items.sort((a, b) => b.saved - a.saved), id === "passes" ? Infinity : FIRST_ROWS));
}

function leftAlone(outcomes, methods, copied) {
  const kinds = Object.keys(KEPT).filter(kind => outcomes[kind]);
  const reasons = [
    ...methods.map(method => [[methodName(method), inputOf(method)], method.detail || KEPT[method.outcome]]),
    ...copied.map(it => [nameOf(it.location), it.reason]),
  ];
  return section("left-alone", "Left alone", kinds.length + reasons.length ? "" : "Nothing.",
    ...kinds.map(kind => element("p", "", element("b", "", count(outcomes[kind], "method")), ` \u2014 ${KEPT[kind]}`)),
    table([["What", "", it => it[0]], ["Why", "wide", it => visible(it[1])]], reasons));
}

function optimizeReport() {
  const { totals, outcomes, files } = data;
  const title = files.length === 1 ? visible(files[0].input.split(/[\\/]/).at(-1)) : count(files.length, "input");
  const identity = method => `${method.location} ${method.name}${method.descriptor}`;
  const large = data.methods.filter(method => method.helpers.length || method.sizeBefore > limit);
  const shown = [...new Map([...data.largest, ...large].map(method => [identity(method), method])).values()];
  const packages = Object.entries(data.packages).map(([name, it]) => ({ ...it, name: name || "(default)", saved: it.codeBefore - it.codeAfter }));
  const over = large.filter(method => !runsOnce(method) && [method.sizeAfter, ...method.helpers.map(it => it.size)].some(size => size > limit));
  document.title = `${title} \u00b7 Phin`;
  return [
    element("h1", "", title),
    element("p", "faint", `Optimized by Phin with the ${data.preset} preset${data.dryRun ? ", as a dry run" : ""}`),
    element("div", "cards",
      sizeCard("Bytecode", totals.codeBefore, totals.codeAfter),
      sizeCard("Class files", totals.classBytesBefore, totals.classBytesAfter),
      sizeCard("On disk", sum(files, "sizeBefore"), sum(files, "sizeAfter")),
      card("Methods changed", number(outcomes.rewritten + outcomes.split), `of ${number(totals.methods)} in ${count(totals.classes, "class", "classes")}`),
      card("Methods split", number(outcomes.split), `${number(over.length)} left over the limit`)),
    largest("Largest methods", shown.sort((a, b) => b.sizeBefore - a.sizeBefore), "after"),
    element("div", "pair",
      byPass(),
      savings("packages", "By package", "Bytes of code, as written.", "Package", packages,
        ["Change", "figure", it => percent(it.codeBefore, it.codeAfter)])),
    leftAlone(outcomes, data.methods.filter(method => method.outcome in KEPT && method.outcome !== "no_gain"),
      [...data.problems, ...data.skipped]),
  ];
}

function checkReport() {
  const having = status => data.findings.filter(finding => finding.status === status);
  const unread = data.problems.length ? `${count(data.problems.length, "class", "classes")} could not be checked` : "";
  const verdict = data.failures ? `${count(data.failures, "method")} over the limit` : unread ? "" : "No method fails the check";
  document.title = "Large methods \u00b7 Phin";
  return [
    element("h1", "", [verdict, unread].filter(Boolean).join(", and ")),
    element("p", "faint", `Phin checked ${count(data.classes, "class", "classes")} against ${count(limit, "byte")} of code`),
    element("div", "cards",
      card("Over the limit", number(data.failures), unread ? "in the classes that were read" : "and fail the check", data.failures ? "bad" : unread ? "" : "good"),
      card("Phin can fix", number(having("over").filter(finding => finding.fixable).length), "with phin optimize"),
      card("Near the limit", number(having("near").length), "within 5%"),
      card("Run once, or accepted", number(having("runs_once").length + having("accepted").length), "though over the limit")),
    largest("Large methods", data.findings, "if optimized"),
    unread ? section("unread", "Not checked", "", table([["Class", "", it => nameOf(it.location)], ["Why", "wide", it => visible(it.reason)]], data.problems)) : "",
  ];
}

/** What is left of each part, against what it had. */
function keptParts(id, title, heading, parts) {
  const scale = parts.reduce((most, part) => Math.max(most, part.code), 1);
  return section(id, title, "Bytes of code, before optimizing.", table([
    [heading, "", part => nameOf(part.name.split("!/").at(-1) || "(default)")],
    ["Classes kept", "figure", part => `${number(part.classesKept)} of ${number(part.classes)}`],
    ["Kept", "figure", part => number(part.codeKept)],
    ["Removed", "figure", part => number(part.code - part.codeKept)],
    ["", "share", part => [bar(part.code, scale, "before"), bar(part.codeKept, scale)]],
  ], parts));
}

function shrinkReport() {
  const { ownCode, dependencies, packages, reasons, why, lookups, unappliedRules } = data.shrinking;
  const [title, , , ...optimized] = optimizeReport();
  const list = (id, title, lead, lines) => (lines.length ? section(id, title, lead, table([["", "wide", nameOf]], lines)) : "");
  const share = (title, part, whole) => card(title, number(sum(dependencies, part)), `of ${number(sum(dependencies, whole))}`);
  return [
    title,
    element("p", "faint", `Shrunk by Phin${data.dryRun ? ", as a dry run" : ""}. The application's own code: ${visible(ownCode.join(", "))}`),
    element("div", "cards",
      sizeCard("On disk", sum(data.files, "sizeBefore"), sum(data.files, "sizeAfter")),
      sizeCard("Bytecode", sum(dependencies, "code"), data.totals.codeAfter),
      share("Classes kept", "classesKept", "classes"),
      share("Methods kept", "methodsKept", "methods")),
    keptParts("dependencies", "By dependency", "Dependency", dependencies),
    section("reasons", "Why it is not smaller", "The code of dependencies that each reason was the first to keep.",
      table([["Bytes", "figure", it => number(it.code)], ["Reason", "wide", it => nameOf(it.reason)]], reasons)),
    ...why.map((chain, i) => list(`why-${i}`, visible(chain.item), "", chain.steps.length ? chain.steps : ["is removed"])),
    keptParts("kept-packages", "Kept by package", "Package", packages),
    list("lookups", "Names that can come from outside", "Asking here for something removed is an error that names --keep.", lookups),
    list("unapplied", "Options without effect", "They stand in rule files that the jars ship.", unappliedRules),
    ...optimized,
  ];
}

const [heading, summary, ...parts] = { check: checkReport, optimize: optimizeReport, shrink: shrinkReport }[data.command]();
byId("report").append(heading, summary, origin(), ...parts);
if (data.warnings.length) {
  byId("report").append(section("warnings", "Warnings", "", ...data.warnings.map(text => element("p", "", visible(text)))));
}
