package dev.phin.ir;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The one table of what instructions do besides producing their result. Effects are sets of the bits below.
 *
 * <p>Running out of memory or stack is no effect, but allocations and calls may throw anyway.
 */
public final class Effects {
    public static final int NONE = 0;
    public static final int THROWS = 1;
    public static final int READS = 2;
    public static final int WRITES = 4;
    /** May resolve, load or initialize a class. */
    public static final int LINKS = 8;
    /** Orders memory: a lock, a volatile access, or code that may hold either. */
    public static final int ORDERS = 16;
    /** Its result has an identity, or it is a call site: a second one is never the same. */
    public static final int CREATES = 32;
    /** Bounds the life of an object, and so must not move past a call or an allocation. */
    public static final int RELEASES = 64;
    /** Tied to its place in the block. */
    public static final int PINNED = 128;

    private static final int ANYTHING = THROWS | READS | WRITES | LINKS | ORDERS;
    private static final int VISIBLE = THROWS | WRITES | LINKS | ORDERS;

    /** Any other class of the JDK may be named just to find out whether the program runs on a release that has it. */
    private static final Set<String> IN_EVERY_JDK = Set.of(
            "java/lang/Object",
            "java/lang/Class",
            "java/lang/String",
            "java/lang/CharSequence",
            "java/lang/Number",
            "java/lang/Boolean",
            "java/lang/Byte",
            "java/lang/Character",
            "java/lang/Short",
            "java/lang/Integer",
            "java/lang/Long",
            "java/lang/Float",
            "java/lang/Double",
            "java/util/Collection",
            "java/util/List",
            "java/util/Map",
            "java/util/Set");

    private Effects() {}

    /** The effects of an instruction that is in a block. */
    public static int of(Inst inst) {
        return of(inst, inst.block().function());
    }

    /** The effects that an instruction has, or would have, in a function. */
    public static int of(Inst inst, Function function) {
        int effects = lookUp(inst, function);
        // HotSpot pairs locks only if every opcode that could trap has its handlers, whether or not it can throw.
        return function.hasMonitors() && traps(inst.op(), inst.type()) ? effects | THROWS : effects;
    }

    /** Could an instruction with this op and result type throw, whatever its operands? */
    public static boolean traps(Op op, Type type) {
        if (op == Op.DIV || op == Op.REM) {
            return type.kind() == Type.Kind.INT || type.kind() == Type.Kind.LONG;
        }
        return op.alwaysTraps();
    }

    public static boolean mayThrow(Inst inst) {
        return traps(inst.op(), inst.type()) && (of(inst) & THROWS) != 0;
    }

    /** May it be deleted when its result is unused? */
    public static boolean isRemovable(int effects) {
        return (effects & (VISIBLE | RELEASES | PINNED)) == 0;
    }

    /**
     * Must two instructions, or sets of them, keep their order? Moving one of them out of or into a handler's range is
     * a separate question.
     */
    public static boolean conflict(int a, int b) {
        return ((a | b) & PINNED) != 0 || blocks(a, b) || blocks(b, a);
    }

    private static boolean blocks(int a, int b) {
        return ((a & VISIBLE) != 0 && (b & VISIBLE) != 0)
                || ((a & (WRITES | ORDERS)) != 0 && (b & READS) != 0)
                || ((a & (ORDERS | CREATES)) != 0 && (b & RELEASES) != 0);
    }

    private static int lookUp(Inst inst, Function function) {
        ClassUnit owner = function.owner();
        return switch (inst.op()) {
            case ADD, SUB, MUL, NEG, SHL, SHR, USHR, AND, OR, XOR -> NONE;
            case CONVERT, TO_BYTE, TO_CHAR, TO_SHORT, CMP, CMPL, CMPG -> NONE;
            case DIV, REM ->
                !traps(inst.op(), inst.type()) || (inst.operand(1) instanceof Literal divisor && !divisor.isZero())
                        ? NONE
                        : THROWS;
            case LDC -> loading(inst.constant(), owner);
            case NEW -> CREATES | (isInitialized(inst.className(), function) ? THROWS : ANYTHING);
            case NEW_ARRAY -> CREATES | THROWS | resolving(inst.className(), owner);
            case ARRAY_LENGTH -> inst.operand(0).isNonNull() ? NONE : THROWS;
            case ARRAY_LOAD -> THROWS | READS;
            case ARRAY_STORE -> THROWS | WRITES;
            case GET_FIELD -> READS | instanceField(inst, owner);
            case PUT_FIELD -> WRITES | instanceField(inst, owner);
            case GET_STATIC -> READS | staticField(inst, function);
            case PUT_STATIC -> WRITES | staticField(inst, function);
            case INIT, INVOKE_VIRTUAL, INVOKE_SPECIAL, INVOKE_STATIC, INVOKE_INTERFACE -> ANYTHING;
            case INVOKE_DYNAMIC -> ANYTHING | CREATES;
            case CHECK_CAST -> THROWS | resolving(inst.className(), owner);
            case INSTANCE_OF -> resolving(inst.className(), owner);
            case MONITOR_ENTER, MONITOR_EXIT -> THROWS | READS | WRITES | ORDERS;
            case RELEASE, HOLD -> RELEASES;
            case CAUGHT, GOTO, IF, SWITCH, RETURN -> PINNED;
            case THROW -> PINNED | THROWS;
        };
    }

    private static int loading(Constant constant, ClassUnit owner) {
        if (constant instanceof Constant.ClassName name) {
            return resolving(name.name(), owner);
        }
        return constant.needsResolution() ? ANYTHING : NONE;
    }

    private static int resolving(String name, ClassUnit owner) {
        String element = name;
        if (name.charAt(0) == '[') {
            int start = name.lastIndexOf('[') + 1;
            if (name.charAt(start) != 'L') {
                return NONE;
            }
            element = name.substring(start + 1, name.length() - 1);
        }
        return element.equals(owner.name()) || IN_EVERY_JDK.contains(element) ? NONE : LINKS | THROWS;
    }

    /** A static method starts only once its class is initialized, or on the thread that is doing that. */
    private static boolean isInitialized(String name, Function function) {
        return name.equals(function.owner().name()) && !mayAwaitInitializer(function);
    }

    /** Could a use of its own class's statics block or throw? Instances outlive an initializer that is stuck or has failed. */
    public static boolean mayAwaitInitializer(Function function) {
        ClassUnit owner = function.owner();
        return !function.isStatic() && owner.hierarchy().hasInitializer(owner.name()) != Answer.NO;
    }

    private static int instanceField(Inst inst, ClassUnit owner) {
        ClassUnit.Declaration field = owner.declarationOf(inst.member());
        if (field == null) {
            return THROWS | LINKS | ORDERS;
        }
        boolean safe = inst.operand(0).isNonNull()
                && (field.access() & Access.STATIC) == 0
                && (inst.op() == Op.GET_FIELD || (field.access() & Access.FINAL) == 0);
        return (safe ? NONE : THROWS) | (isPlain(field, owner) ? NONE : ORDERS);
    }

    /**
     * Is an access to this field of the class nothing but a read or a write? Persistence frameworks turn accesses into
     * calls, to the fields of annotated classes and to those that other classes can reach.
     */
    public static boolean isPlain(ClassUnit.@Nullable Declaration field, ClassUnit owner) {
        if (field == null) {
            return false;
        }
        int access = field.access();
        boolean isConstant = (access & (Access.STATIC | Access.FINAL)) == (Access.STATIC | Access.FINAL);
        boolean isHidden =
                (access & (Access.PRIVATE | Access.FINAL)) != 0 && !field.annotated() && !owner.isAnnotated();
        return (access & Access.VOLATILE) == 0 && (isConstant || isHidden);
    }

    /** Even its own static field can block or throw in an instance method, while or after the initializer fails. */
    private static int staticField(Inst inst, Function function) {
        ClassUnit owner = function.owner();
        ClassUnit.Declaration field = owner.declarationOf(inst.member());
        boolean plain = field != null
                && (field.access() & (Access.STATIC | Access.VOLATILE)) == Access.STATIC
                && (inst.op() == Op.GET_STATIC || (field.access() & Access.FINAL) == 0)
                && isInitialized(owner.name(), function);
        return !plain ? ANYTHING : isPlain(field, owner) ? NONE : ORDERS;
    }
}
