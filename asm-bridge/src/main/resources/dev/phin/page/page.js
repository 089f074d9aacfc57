/* exported data, byId, element, visible, number, count, signed */
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const byId = id => document.getElementById(id);

/** Makes an element. Strings among the children become text, never markup. */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/** Spells out characters that would be invisible or would reorder the text around them. */
function visible(text) {
  return text.replace(/[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu, c => "\\u" + c.codePointAt(0).toString(16).padStart(4, "0"));
}

const number = n => n.toLocaleString("en-US");
const count = (n, one, many = one + "s") => `${number(n)} ${n === 1 ? one : many}`;
const signed = n => (n < 0 ? "\u2212" : n > 0 ? "+" : "") + number(Math.abs(n));
