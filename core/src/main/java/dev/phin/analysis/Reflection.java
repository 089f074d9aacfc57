package dev.phin.analysis;

import dev.phin.ir.Inst;
import dev.phin.ir.Member;

/** Shrinkers and ahead-of-time compilers follow reflection only while each call has its own constant arguments. */
public final class Reflection {
    private Reflection() {}

    /** Does it look up a class, a member, a service or a resource by a name or a class? */
    public static boolean isLookup(Inst inst) {
        if (!inst.op().isCall() || !(inst.payload() instanceof Member method) || !mayBeNamed(method)) {
            return false;
        }
        String owner = method.owner();
        return switch (owner) {
            case "java/lang/Class",
                    "java/lang/Module",
                    "java/util/ServiceLoader",
                    "java/util/ResourceBundle",
                    "java/util/EnumSet",
                    "java/lang/Enum" -> true;
            default ->
                owner.startsWith("java/lang/reflect/")
                        || owner.startsWith("java/lang/invoke/")
                        || owner.endsWith("ClassLoader")
                        || owner.endsWith("FieldUpdater")
                        || owner.endsWith("/Unsafe");
        };
    }

    /** A constant goes in as an argument, or as the class to make an instance of. */
    private static boolean mayBeNamed(Member method) {
        return method.descriptor().charAt(1) != ')' || method.name().equals("newInstance");
    }
}
