package dev.phin.analysis;

import dev.phin.ir.Inst;
import dev.phin.ir.Op;
import dev.phin.ir.Use;
import java.util.Set;

/** The calls that are known to look at the method that makes them, and so must stay in it. */
public final class StackInspection {
    private static final Set<String> STACK_READERS =
            Set.of("getStackTrace", "getCallerClass", "getClassContext", "dumpStack");

    /** The JDK's loggers print the name of the method that calls these. */
    private static final Set<String> LOGGING =
            Set.of("log", "severe", "warning", "info", "config", "fine", "finer", "finest");

    private StackInspection() {}

    public static boolean isDoneBy(Inst inst) {
        Op op = inst.op();
        return op == Op.INIT ? isAskedForItsTrace(inst) : op.isCall() && op != Op.INVOKE_DYNAMIC && inspectsStack(inst);
    }

    /** An exception records the stack where it is made. */
    private static boolean isAskedForItsTrace(Inst made) {
        for (Use use = made.firstUse(); use != null; use = use.next()) {
            if (use.user() instanceof Inst user
                    && user.op() == Op.INVOKE_VIRTUAL
                    && user.member().name().equals("getStackTrace")) {
                return true;
            }
        }
        return false;
    }

    private static boolean inspectsStack(Inst call) {
        String name = call.member().name();
        return switch (call.member().owner()) {
            case "java/lang/StackWalker" -> !name.equals("getInstance");
            case "java/util/logging/Logger", "java/lang/System$Logger" -> LOGGING.contains(name);
            case "java/lang/Thread", "sun/reflect/Reflection", "jdk/internal/reflect/Reflection" ->
                STACK_READERS.contains(name);
            default ->
                name.equals("getClassContext")
                        || (name.equals("fillInStackTrace") && isAskedForItsTrace(call))
                        || (name.equals("getStackTrace") && asksFreshException(call));
        };
    }

    /** The question stays with the exception, or a later pass could no longer tell why that must not move. */
    private static boolean asksFreshException(Inst call) {
        return call.op() == Op.INVOKE_VIRTUAL
                && call.operand(0) instanceof Inst made
                && (made.op() == Op.INIT
                        || (made.op() == Op.INVOKE_VIRTUAL
                                && made.member().name().equals("fillInStackTrace")));
    }
}
