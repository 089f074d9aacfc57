package dev.phin.ir;

/** What an instruction does. Arithmetic takes its type from its operands. {@link Effects} tells what else happens. */
public enum Op {
    ADD(Flag.ARITHMETIC),
    SUB(Flag.ARITHMETIC),
    MUL(Flag.ARITHMETIC),
    DIV(Flag.ARITHMETIC),
    REM(Flag.ARITHMETIC),
    NEG(Flag.ARITHMETIC),
    SHL(Flag.ARITHMETIC),
    SHR(Flag.ARITHMETIC),
    USHR(Flag.ARITHMETIC),
    AND(Flag.ARITHMETIC),
    OR(Flag.ARITHMETIC),
    XOR(Flag.ARITHMETIC),
    /** From one of int, long, float and double to another: the result's type. */
    CONVERT(Flag.ARITHMETIC),
    TO_BYTE(Flag.ARITHMETIC),
    TO_CHAR(Flag.ARITHMETIC),
    TO_SHORT(Flag.ARITHMETIC),
    /** Compares two longs: -1, 0 or 1. */
    CMP(Flag.ARITHMETIC),
    /** Compares two floats or doubles; NaN gives -1. */
    CMPL(Flag.ARITHMETIC),
    /** Compares two floats or doubles; NaN gives 1. */
    CMPG(Flag.ARITHMETIC),

    /** Loads a {@link Constant} at this very point. Those that need no resolution are normally {@link Literal}s. */
    LDC(Flag.TRAPS),
    /** Allocates an uninitialized object of a {@link Constant.ClassName}. */
    NEW(Flag.TRAPS),
    /** Calls a constructor ({@link Member}) on its first operand. The result is that object, now initialized. */
    INIT(Flag.TRAPS | Flag.CALL | Flag.RECEIVER),
    /** One length for each dimension to allocate. The {@link Constant.ClassName} is that of the array. */
    NEW_ARRAY(Flag.TRAPS),
    ARRAY_LENGTH(Flag.TRAPS),
    /** Array and index, with an {@link Element}. */
    ARRAY_LOAD(Flag.TRAPS),
    /** Array, index and value, with an {@link Element}. */
    ARRAY_STORE(Flag.TRAPS),
    GET_FIELD(Flag.TRAPS | Flag.RECEIVER),
    PUT_FIELD(Flag.TRAPS | Flag.RECEIVER),
    GET_STATIC(Flag.TRAPS),
    PUT_STATIC(Flag.TRAPS),
    INVOKE_VIRTUAL(Flag.TRAPS | Flag.CALL | Flag.RECEIVER),
    INVOKE_SPECIAL(Flag.TRAPS | Flag.CALL | Flag.RECEIVER),
    INVOKE_STATIC(Flag.TRAPS | Flag.CALL),
    INVOKE_INTERFACE(Flag.TRAPS | Flag.CALL | Flag.RECEIVER),
    INVOKE_DYNAMIC(Flag.TRAPS | Flag.CALL),
    CHECK_CAST(Flag.TRAPS),
    INSTANCE_OF(Flag.TRAPS),
    MONITOR_ENTER(Flag.TRAPS),
    MONITOR_EXIT(Flag.TRAPS),
    /**
     * The input cleared or overwrote the last local that held this reference. From here on, or from its last use if
     * that comes later, no slot may keep it alive over a call or a loop. Emits nothing by itself. The payload is
     * {@link Constant.Null} if the input stored null, and then the release keeps a phi that nothing else uses.
     *
     * <p>With an int literal in place of a value: the input overwrote the slot of that number, and with it whichever
     * object the paths to here had left there.
     */
    RELEASE(Flag.MARKER),
    /**
     * Its operands stay reachable up to here, because locals of the input held them across the call before it. It is a
     * use like any other, but emits nothing.
     */
    HOLD(Flag.MARKER),
    /** The exception that was caught: the first instruction of a landing block, and of no other. */
    CAUGHT(0),

    GOTO(Flag.TERMINATOR),
    /** Tests two ints or two references for a {@link Condition}. Edge 0 is taken when it holds, edge 1 otherwise. */
    IF(Flag.TERMINATOR),
    /** Picks an edge by its {@link Cases}. */
    SWITCH(Flag.TERMINATOR),
    RETURN(Flag.TERMINATOR),
    THROW(Flag.TRAPS | Flag.TERMINATOR);

    private static final class Flag {
        static final int ARITHMETIC = 1;
        static final int TRAPS = 2;
        static final int CALL = 4;
        static final int RECEIVER = 8;
        static final int MARKER = 16;
        static final int TERMINATOR = 32;
    }

    private final int flags;

    Op(int flags) {
        this.flags = flags;
    }

    /** Is it arithmetic, a conversion or a comparison: an op whose result depends on its numbers alone? */
    public boolean isArithmetic() {
        return (flags & Flag.ARITHMETIC) != 0;
    }

    public boolean isTerminator() {
        return (flags & Flag.TERMINATOR) != 0;
    }

    public boolean isCall() {
        return (flags & Flag.CALL) != 0;
    }

    /** Is the first operand the receiver of the instruction's {@link Member}? */
    public boolean hasReceiver() {
        return (flags & Flag.RECEIVER) != 0;
    }

    /** Does it only mark how long an object lives, and emit nothing? */
    public boolean isMarker() {
        return (flags & Flag.MARKER) != 0;
    }

    /** Does it count as able to throw, whatever its type? */
    boolean alwaysTraps() {
        return (flags & Flag.TRAPS) != 0;
    }
}
