/* global data, element, visible, count */
/* exported Listing */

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
const MOVES = { hoisted: "\u2191", sunk: "\u2193", extracted: "\u2192" };

/** One column. Only the rows in view are in the document, so that a huge method costs no more than a small one. */
class Listing {
  constructor(column) {
    Object.assign(this, column);
    this.isIr = column.graphs.length > 0;
    this.blocks = new Set();
    this.values = new Set();
    this.functions = [];
    this.slots = new Map();
    this.selected = [];
    this.rows = [];
    for (const line of column.text.trimEnd().split("\n")) {
      const variable = /^ {2}(?:local|parameter) ([\w$]+)(?:: \S+)?(?: .*)? slot (\d+)/.exec(line);
      if (variable) this.slots.set(variable[1], variable[2]);
      else this.rows.push({ ...this.read(line), index: this.rows.length });
    }
    this.toggle = element("button", "", visible(column.title));
    this.toggle.title = "Show or hide this column";
    this.toggle.setAttribute("aria-pressed", "true");
    this.toggle.onclick = () => this.setShown(this.node.hidden);
    this.hits = element("span", "hits faint");
    this.head = element("div", "head", element("b", "", visible(column.title)));
    this.shown = element("div", "rows");
    this.sheet = element("div", "sheet", this.shown);
    this.sheet.style.height = `${(this.rows.length + 1) * ROW_HEIGHT}px`;
    this.scroller = element("div", "scroller", this.sheet);
    this.scroller.tabIndex = 0;
    this.scroller.setAttribute("aria-label", visible(column.title));
    this.scroller.addEventListener("keydown", event => this.onKey(event));
    this.scroller.addEventListener("click", ({ target }) => {
      const row = this.rows[target.closest(".row")?.dataset.index];
      if (!target.dataset.key) return;
      this.moveCursor(row.index, target.dataset.key);
      this.onActivate(target.dataset.key, row);
    });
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
    if (/^\S.* \{$/.test(text)) {
      this.functions.push(/([^\s(]*)\(/.exec(text)?.[1]);
      return { ...row, kind: "function", block: undefined, function: row.function + 1 };
    }
    row.op = (this.isIr ? /^ {2}(?:[\w$.]+(?:: \S+)? = )?([a-z_]+)/ : /^ {2}\d+: (\w+)/).exec(text)?.[1];
    row.member = /^(invoke|get|put|init)/.test(row.op) ? /([\w$<>]+)[(:][^ ]/.exec(text)?.[1] : undefined;
    if (!this.isIr) return row;
    row.isJump = /^(goto|catch)$/.test(row.op) || !row.op;
    const label = /^([\w$]+)(?:\((.*)\))?:$/.exec(text);
    if (label) {
      this.blocks.add(label[1]);
      for (const param of (label[2] ?? "").matchAll(/(?:^|, )([\w$.]+): /g)) this.values.add(param[1]);
      return { ...row, kind: "label", block: label[1] };
    }
    row.result = /^ {2}([\w$.]+)(?::| =)/.exec(text)?.[1];
    if (row.result) this.values.add(row.result);
    return text.startsWith(" ") ? row : { ...row, block: undefined };
  }

  setShown(isShown) {
    this.node.hidden = !isShown;
    this.toggle.setAttribute("aria-pressed", isShown);
    this.draw();
  }

  setFullNames(full) {
    this.full = full;
    const widths = this.rows.map(row => this.textOf(row).length + this.movesOf(row).map(token => token[0]).join("").length).sort((a, b) => a - b);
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
    const margin = [row.line ?? "", "line", row.line && `line ${row.line}`];
    const heading = () => [[this.textOf(row), "", row.function ? `function ${this.functions[row.function]}` : undefined]];
    return (row.tokens ??= [margin, ...(row.kind === "function" ? heading() : this.tokenize(row)), ...this.movesOf(row)]);
  }

  /** Where the row came from and where it goes. A block that is extracted whole says so once. */
  movesOf(row) {
    return [["arrives", "from"], ["leaves", "to"]].flatMap(([key, word]) => {
      const { kind, row: other, listing } = row[key] ?? {};
      const above = this.rows[row.index - 1]?.[key];
      if (!kind || (kind === "extracted" && row.kind !== "label" && above?.row.function === other.function)) return [];
      const place = kind === "extracted" ? listing.functions[other.function] : other.block;
      return [[` ${MOVES[kind]} ${kind} ${word} ${place}`, "move", key]];
    });
  }

  tokenize(row) {
    const words = this.textOf(row).match(TOKENS) ?? [];
    const opAt = this.isIr ? (row.kind === "label" ? -1 : words.includes("=") ? words.indexOf("=") + 2 : 1) : 4;
    return words.map((word, i) => {
      if (!this.isIr && /^\d+$/.test(word) && (words[i - 1] === "#" || i === 1)) {
        return [word, i === 1 ? "offset" : "block", `offset ${this.title} ${row.function} ${word}`];
      }
      const helper = word.slice(word.lastIndexOf(".") + 1);
      if (word.includes(".") && this.functions.indexOf(helper) > 0) return [word, "helper", `function ${helper}`];
      if ((i === opAt && /^[a-z]/.test(word)) || KEYWORDS.has(word)) return [word, "op"];
      if (/^(["\d]|-\d|null$)/.test(word)) return [word, "literal"];
      if (this.blocks.has(word)) return [word, "block", `block ${word}`];
      if (words[i - 2] === ":" && this.isIr) return [word, "type"];
      const isOperand = i !== opAt + 2 || !/^(if|array_load|array_store)$/.test(words[opAt]);
      return isOperand && this.values.has(word) ? [word, "", `value ${word}`] : [word, ""];
    });
  }

  rowsWith(key) {
    const word = key?.split(" ").at(-1);
    const mayHave = row => row.line === word || row.text.includes(word);
    return key ? this.rows.filter(row => mayHave(row) && this.tokensOf(row).some(token => token[2] === key)) : [];
  }

  /** The row that starts with what is selected, or else the first. */
  definitionAmong(rows) {
    return rows.find(row => this.tokensOf(row).slice(1).find(token => token[0].trim())?.[2] === this.key) ?? rows[0];
  }

  select(key, rows) {
    this.key = key;
    for (const row of this.selected) row.isSelected = false;
    this.selected = [...new Set(rows)];
    for (const row of this.selected) row.isSelected = !key.startsWith("block ");
    this.hits.textContent = rows.length ? count(this.selected.length, "match", "matches") : "";
    this.draw();
  }

  markFound(rows) {
    this.found = new Set(rows);
    this.draw();
  }

  /** Puts the keyboard's cursor on a row, at a key if the row has it, and brings the row into view. */
  moveCursor(index, key) {
    const row = this.rows[Math.max(0, Math.min(index, this.rows.length - 1))];
    const keys = this.keysOf(row);
    this.cursor = { row, key: keys.includes(key) ? key : (keys.find(it => !it.startsWith("line ")) ?? keys[0]) };
    const distance = this.distanceOf(row.index);
    const lowest = this.scroller.clientHeight - ROW_HEIGHT;
    if (distance < -ROW_HEIGHT || distance > lowest + ROW_HEIGHT) this.scrollToRow(row.index);
    else this.scrollToRow(row.index, Math.max(0, Math.min(distance, lowest)));
  }

  keysOf(row) {
    return [...new Set(this.tokensOf(row).map(token => token[2]).filter(Boolean))];
  }

  onKey(event) {
    const { row, key } = this.cursor ?? { row: { index: -1 } };
    const page = Math.floor(this.scroller.clientHeight / ROW_HEIGHT);
    const down = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity }[event.key];
    const right = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (down) {
      this.moveCursor(row.index + down);
    } else if (right && key) {
      const keys = this.keysOf(row);
      this.moveCursor(row.index, keys.at((keys.indexOf(key) + right) % keys.length));
    } else if (event.key === "Enter" && key) {
      this.onActivate(key, row);
    } else {
      return;
    }
    event.preventDefault();
  }

  distanceOf(index) {
    return index * ROW_HEIGHT - this.scroller.scrollTop;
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
    this.shown.replaceChildren(...this.rows.slice(first, last).map(row => this.drawRow(row)));
  }

  drawRow(row) {
    const node = element("div", `row ${row.kind}`);
    node.dataset.index = row.index;
    node.title = row.text.trim();
    node.classList.toggle("added", !!row.added);
    node.classList.toggle("doomed", !!row.doomed);
    node.classList.toggle("moved", !!(row.arrives ?? row.leaves));
    node.classList.toggle("found", !!this.found?.has(row));
    node.classList.toggle("cursor", row === this.cursor?.row);
    node.classList.toggle("selected", !!row.isSelected || this.key === `block ${row.block}`);
    for (const [text, style, key] of this.tokensOf(row)) {
      const span = element("span", style, text);
      if (key) span.dataset.key = key;
      span.classList.toggle("selected", !!key && key === this.key);
      span.classList.toggle("cursor", !!key && row === this.cursor?.row && key === this.cursor.key);
      node.append(span);
    }
    return node;
  }
}
