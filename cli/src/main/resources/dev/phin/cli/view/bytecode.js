/* exported bytecodeFor */

/** The opcodes whose names are not those of their op, less its underscores and the letter of a type. */
const OPCODES = {
  init: /^invokespecial/,
  new_array: /newarray$/,
  array_load: /^.aload$/,
  array_store: /^.astore$/,
  convert: /^.2[ilfd]$/,
  to_byte: /^i2b/,
  to_char: /^i2c/,
  to_short: /^i2s/,
  if: /^if/,
  switch: /switch$/,
  add: /add$|^iinc/,
  ldc: /^ldc/,
};

/** The rows of a bytecode listing that stand for rows of the IR: those on the same line that do the same. */
function bytecodeFor(bytecode, stage, rows) {
  const [own, others] = [stage, bytecode].map(listing => Map.groupBy(listing.rows, row => row.line));
  return rows.filter(row => row.op && row.op !== "goto").flatMap(row => {
    const opcode = OPCODES[row.op] ?? new RegExp(`^[ilfda]?${row.op.replaceAll("_", "")}$`);
    const twins = own.get(row.line).filter(it => it.op === row.op && it.member === row.member);
    const found = (others.get(row.line) ?? []).filter(it => it.op && opcode.test(it.op) && it.member === row.member);
    // Where a line does one thing several times, the order tells which is which.
    return found.length === twins.length ? [found[twins.indexOf(row)]] : found;
  });
}
