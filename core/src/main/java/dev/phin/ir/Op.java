package dev.phin.ir;

/** What an instruction does. Arithmetic takes its type from its operands. {@link Effects} tells what else happens. */
public enum Op {
    ADD,
    SUB,
    MUL,
    DIV,
    REM,
    NEG,
    SHL,
    SHR,
    USHR,
    AND,
    OR,
    XOR,
    /** From one of int, long, float and double to another: the result's type. */
    CONVERT,
    TO_BYTE,
    TO_CHAR,
    TO_SHORT,
    /** Compares two longs: -1, 0 or 1. */
    CMP,
    /** Compares two floats or doubles; NaN gives -1. */
    CMPL,
    /** Compares two floats or doubles; NaN gives 1. */
    CMPG,

    /** Loads a {@link Constant} at this very point. Those that need no resolution are normally {@link Literal}s. */
    LDC,
    /** Allocates an uninitialized object of a {@link Constant.ClassName}. */
    NEW,
    /** Calls a constructor ({@link Member}) on its first operand. The result is that object, now initialized. */
    INIT,
    /** One length for each dimension to allocate. The {@link Constant.ClassName} is that of the array. */
    NEW_ARRAY,
    ARRAY_LENGTH,
    /** Array and index, with an {@link Element}. */
    ARRAY_LOAD,
    /** Array, index and value, with an {@link Element}. */
    ARRAY_STORE,
    GET_FIELD,
    PUT_FIELD,
    GET_STATIC,
    PUT_STATIC,
    INVOKE_VIRTUAL,
    INVOKE_SPECIAL,
    INVOKE_STATIC,
    INVOKE_INTERFACE,
    INVOKE_DYNAMIC,
    CHECK_CAST,
    INSTANCE_OF,
    MONITOR_ENTER,
    MONITOR_EXIT,
    /**
     * The input cleared or overwrote the last local that held this reference. From here on, or from its last use if
     * that comes later, no slot may keep it alive over a call or a loop. Emits nothing by itself. The payload is
     * {@link Constant.Null} if the input stored null, and then the release keeps a phi that nothing else uses.
     *
     * <p>With an int literal in place of a value: the input overwrote the slot of that number, and with it whichever
     * object the paths to here had left there.
     */
    RELEASE,
    /**
     * Its operands stay reachable up to here, because locals of the input held them across the call before it. It is a
     * use like any other, but emits nothing.
     */
    HOLD,
    /** The exception that was caught: the first instruction of a landing block, and of no other. */
    CAUGHT,

    GOTO,
    /** Tests two ints or two references for a {@link Condition}. Edge 0 is taken when it holds, edge 1 otherwise. */
    IF,
    /** Picks an edge by its {@link Cases}. */
    SWITCH,
    RETURN,
    THROW;

    /** Is it arithmetic, a conversion or a comparison: an op whose result depends on its numbers alone? */
    public boolean isArithmetic() {
        return compareTo(CMPG) <= 0;
    }

    public boolean isTerminator() {
        return compareTo(GOTO) >= 0;
    }

    public boolean isCall() {
        return this == INIT || (compareTo(INVOKE_VIRTUAL) >= 0 && compareTo(INVOKE_DYNAMIC) <= 0);
    }

    /** Is the first operand the receiver of the instruction's {@link Member}? */
    public boolean hasReceiver() {
        return this == GET_FIELD
                || this == PUT_FIELD
                || this == INIT
                || this == INVOKE_VIRTUAL
                || this == INVOKE_SPECIAL
                || this == INVOKE_INTERFACE;
    }
}
