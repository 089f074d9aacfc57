const ROW_HEIGHT = 18;
const SPARE_ROWS = 20;
const STRING = String.raw`"(?:\\.|[^"\\])*"`;
const OWN_CLASS = data.owner.replaceAll(".", "/").replace(/[^\w/]/g, c => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);
const NOISE = new RegExp(`(${STRING})|` + [
  String.raw`(?<=[\w$>])(?:\([\w$/;[]*\)|:)\[*(?:L[\w$/]+;|[VZBCSIJFD])`, // a member's descriptor
  String.raw`(?<= )${OWN_CLASS}(?:(?=\.)|\$(?=[A-Z]))`, // the method's class, before a member or a nested class
  String.raw`(?:[a-z_][\w$]*/)+`, // a package
  String.raw`#[A-Za-z_$][\w$.]*`, // a literal's tag
  String.raw` size \d+(?= \{$)`,
].join("|"), "g");
const TOKENS = new RegExp(String.raw`${STRING}|[\w$./<>\-+[;]+|\s+|.`, "g");
const KEYWORDS = new Set(["then", "else", "catch", "case", "default", "by"]);

/** One column. Only the rows in view are in the document, so that a huge method costs no more than a small one. */
class Listing {
  constructor(column) {
    Object.assign(this, column);
    this.isIr = column.graphs.length > 0;
    this.blocks = new Set();
    this.values = new Set();
    this.rows = [];
    for (const line of column.text.trimEnd().split("\n")) {
      if (!/^  (local|parameter) [\w$]+(:| slot) /.test(line)) this.rows.push(this.read(line));
    }
    this.hits = element("span", "hits faint");
    this.head = element("div", "head", element("b", "", visible(column.title)));
    this.shown = element("div", "rows");
    this.sheet = element("div", "sheet", this.shown);
    this.sheet.style.height = `${(this.rows.length + 1) * ROW_HEIGHT}px`;
    this.scroller = element("div", "scroller", this.sheet);
    this.scroller.tabIndex = 0;
    this.scroller.addEventListener("scroll", () => {
      if (this.firstRow() !== this.drawnFrom) this.draw();
    });
    this.node = element("section", "column", this.head, this.scroller);
    this.node.classList.toggle("lineless", !this.rows.some(row => row.line));
  }

  read(source) {
    const previous = this.rows.at(-1);
    const [, text, line] = /^(.*?)(?: @(\d+))?$/.exec(source);
    const row = { text, line, kind: "", block: previous?.block, function: previous?.function ?? -1 };
    if (/^\S.* \{$/.test(text)) return { ...row, kind: "function", block: undefined, function: row.function + 1 };
    if (!this.isIr) return row;
    const label = /^([\w$]+)(?:\((.*)\))?:$/.exec(text);
    if (label) {
      this.blocks.add(label[1]);
      for (const param of (label[2] ?? "").matchAll(/(?:^|, )([\w$.]+): /g)) this.values.add(param[1]);
      return { ...row, kind: "label", block: label[1] };
    }
    const result = /^  ([\w$.]+)(?::| =)/.exec(text);
    if (result) this.values.add(result[1]);
    return text.startsWith(" ") ? row : { ...row, block: undefined };
  }

  /** Names are stable from pass to pass, so a row is new if its block had no such row before. */
  compareWith(earlier) {
    const identity = row => `${row.block} ${row.text}`;
    const before = new Set(earlier.rows.map(identity));
    const after = new Set(this.rows.map(identity));
    for (const row of this.rows) row.added = !before.has(identity(row));
    for (const row of earlier.rows) row.doomed = !after.has(identity(row));
  }

  setFullNames(full) {
    this.full = full;
    const widths = this.rows.map(row => this.textOf(row).length).sort((a, b) => a - b);
    const usual = widths[Math.floor(widths.length * 0.9)];
    this.scroller.style.width = `${Math.min(Math.max(usual + 12, 34), full ? 100 : 64)}ch`;
    for (const row of this.rows) row.tokens = undefined;
    this.draw();
  }

  textOf(row) {
    return this.full ? row.text : row.text.replace(NOISE, "$1");
  }

  /** Each token is its text, its style, and the key of what a click on it selects. */
  tokensOf(row) {
    return (row.tokens ??= row.kind === "function" ? [[this.textOf(row), ""]] : this.tokenize(row));
  }

  tokenize(row) {
    const words = this.textOf(row).match(TOKENS) ?? [];
    const opAt = this.isIr ? (row.kind === "label" ? -1 : words.includes("=") ? words.indexOf("=") + 2 : 1) : 4;
    return words.map((word, i) => {
      if (!this.isIr && /^\d+$/.test(word) && (words[i - 1] === "#" || i === 1)) {
        return [word, i === 1 ? "offset" : "block", `offset ${this.title} ${row.function} ${word}`];
      }
      if ((i === opAt && /^[a-z]/.test(word)) || KEYWORDS.has(word)) return [word, "op"];
      if (/^(["\d]|-\d|null$)/.test(word)) return [word, "literal"];
      if (this.blocks.has(word)) return [word, "block", `block ${word}`];
      if (words[i - 2] === ":" && this.isIr) return [word, "type"];
      const isOperand = i !== opAt + 2 || !/^(if|array_load|array_store)$/.test(words[opAt]);
      return isOperand && this.values.has(word) ? [word, "", `value ${word}`] : [word, ""];
    });
  }

  /** Selects a key, and returns the indexes of the rows that mention it. */
  select(key) {
    this.key = key;
    const word = key?.split(" ").at(-1);
    const found = [];
    this.rows.forEach((row, index) => {
      if (key === `line ${row.line}` || (key && row.text.includes(word) && this.tokensOf(row).some(t => t[2] === key))) {
        found.push(index);
      }
    });
    this.hits.textContent = found.length ? count(found.length, "match", "matches") : "";
    this.draw();
    return found;
  }

  /** Puts a row at a distance from the top of the view. */
  scrollToRow(index, distance = this.scroller.clientHeight / 3) {
    this.scroller.scrollTop = index * ROW_HEIGHT - distance;
    this.draw();
  }

  /** It moves in steps, because drawing anew loses any text that the reader has marked. */
  firstRow() {
    return Math.max(0, Math.floor(this.scroller.scrollTop / ROW_HEIGHT / SPARE_ROWS) - 1) * SPARE_ROWS;
  }

  draw() {
    const first = (this.drawnFrom = this.firstRow());
    const last = first + Math.ceil(innerHeight / ROW_HEIGHT) + 3 * SPARE_ROWS;
    this.shown.style.top = `${first * ROW_HEIGHT}px`;
    this.shown.replaceChildren(...this.rows.slice(first, last).map((row, i) => this.drawRow(row, first + i)));
  }

  drawRow(row, index) {
    const node = element("div", `row ${row.kind}`);
    node.dataset.index = index;
    node.title = row.text.trim();
    node.classList.toggle("added", !!row.added);
    node.classList.toggle("doomed", !!row.doomed);
    node.classList.toggle("selected", row.found || [`block ${row.block}`, `line ${row.line}`].includes(this.key));
    const margin = [row.line ?? "", "line", row.line && `line ${row.line}`];
    for (const [text, style, key] of [margin, ...this.tokensOf(row)]) {
      const span = element("span", style, text);
      if (key) span.dataset.key = key;
      span.classList.toggle("selected", !!key && key === this.key);
      node.append(span);
    }
    return node;
  }
}
