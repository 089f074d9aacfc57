package dev.phin.ir;

import java.util.Set;

/**
 * How a method may come to call itself, and so needs a small frame.
 *
 * @param calls the methods whose call may lead back to it
 * @param inputLocals the slots for locals that its frame had in the input
 */
public record Recursion(Set<Member> calls, int inputLocals) {
    /** Of a method that is not known to recur. */
    public static final Recursion NONE = new Recursion(Set.of(), 0);
}
