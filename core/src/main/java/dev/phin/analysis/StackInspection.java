package dev.phin.analysis;

import dev.phin.ir.Inst;
import dev.phin.ir.Member;
import dev.phin.ir.Op;
import dev.phin.ir.Use;
import java.util.List;
import java.util.Set;

/** The calls that are known to look at the method that makes them, and so must stay in it. */
public final class StackInspection {
    private static final Set<String> STACK_READERS =
            Set.of("getStackTrace", "getCallerClass", "getClassContext", "dumpStack");

    /** How the methods begin that make a logger look for its caller, to print that method's name and line. */
    private static final List<String> LOGGING = List.of(
            "log",
            "trace",
            "debug",
            "info",
            "warn",
            "error",
            "fatal",
            "severe",
            "config",
            "fine",
            "catching",
            "throwing",
            "printf",
            "entry",
            "exit");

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

            case "java/lang/Thread", "sun/reflect/Reflection", "jdk/internal/reflect/Reflection" ->
                STACK_READERS.contains(name);
            default ->
                name.equals("getClassContext")
                        || logs(call)
                        || (name.equals("fillInStackTrace") && isAskedForItsTrace(call))
                        || (name.equals("getStackTrace") && asksFreshException(call));
        };
    }

    /** Does it look like a call of some logger? Each library has its own types, but they are all named alike. */
    public static boolean logs(Inst call) {
        if (!(call.payload() instanceof Member method) || !call.op().isCall()) {
            return false;
        }
        String owner = method.owner();
        int word = owner.indexOf("Log", owner.lastIndexOf('/'));
        boolean isLogger = word >= 0
                ? !owner.startsWith("i", word + "Log".length()) // not Logic or Login
                : owner.endsWith("log4j/Category");
        for (int i = 0; isLogger && i < LOGGING.size(); i++) {
            if (method.name().startsWith(LOGGING.get(i))) {
                return true;
            }
        }
        return false;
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
