package dev.phin.ir;

/** What holds uses of values: an instruction its operands, an edge its arguments. */
public sealed interface User permits Inst, Edge {
    /** The block where the values are needed. For an edge that is its source. */
    Block block();
}
