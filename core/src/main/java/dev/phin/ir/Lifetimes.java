package dev.phin.ir;

import java.util.Set;

/**
 * Which objects must live as long as they did. The interpreter keeps whatever is in a slot, and programs count on that
 * for file locks, loggers and weakly held listeners.
 */
public final class Lifetimes {
    /** Nothing happens when one of these dies. */
    private static final Set<String> INERT = Set.of(
            "java/lang/String",
            "java/lang/StringBuilder",
            "java/lang/StringBuffer",
            "java/lang/Class",
            "java/lang/Boolean",
            "java/lang/Byte",
            "java/lang/Character",
            "java/lang/Short",
            "java/lang/Integer",
            "java/lang/Long",
            "java/lang/Float",
            "java/lang/Double");

    private Lifetimes() {}

    /** Could a program notice that an object of this type has died? */
    public static boolean isObservable(Type type) {
        if (type.kind() != Type.Kind.REFERENCE) {
            return type.isUninitialized();
        }
        return type.isArray() ? type.name().length() > 2 : !INERT.contains(type.name());
    }

    /** Could the collector run during such an instruction, because it calls, allocates or waits? */
    public static boolean mayCollect(Op op) {
        return op.isCall() || op == Op.NEW || op == Op.NEW_ARRAY || op == Op.MONITOR_ENTER;
    }

    /** Is it a parameter that the input never overwrites? Its slot then keeps it to the end. */
    public static boolean isKeptParameter(Value value) {
        Variable variable = value.variable();
        return variable != null && variable.isParameter() && !variable.isReassigned();
    }

    /** Does it take a {@link Op#HOLD} to keep the value's object, since neither a parameter nor the class does? */
    public static boolean needsHold(Value value) {
        Value object = value;
        while (isObservable(object.type()) && object instanceof Inst cast && cast.op() == Op.CHECK_CAST) {
            object = cast.operand(0);
        }
        return object.type().kind() == Type.Kind.REFERENCE
                && isObservable(object.type())
                && !isKeptParameter(object)
                && !(object instanceof Inst inst && inst.op() == Op.LDC);
    }
}
