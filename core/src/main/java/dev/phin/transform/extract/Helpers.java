package dev.phin.transform.extract;

import dev.phin.ir.Access;
import dev.phin.ir.ClassUnit;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Op;
import dev.phin.ir.Type;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Declares the private synthetic methods that Phin adds to one class. */
public final class Helpers {
    private static final String MARK = "$phin$";

    /** A name has at most 65,535 bytes, and a character takes up to three. */
    private static final int MAX_STEM = 20_000;

    private final ClassUnit owner;
    private final TypeLegalizer legalizer;
    private final Map<String, Integer> nextNumbers = new HashMap<>();

    /** For the class of a function. It knows the methods that are there now, and those that it declares itself. */
    public Helpers(Function any) {
        owner = any.owner();
        legalizer = new TypeLegalizer(any);
    }

    /** Is it a call of some helper of its own class? */
    public static boolean isCalledBy(Inst inst) {
        return (inst.op() == Op.INVOKE_STATIC || inst.op() == Op.INVOKE_SPECIAL)
                && inst.member().owner().equals(inst.block().function().owner().name())
                && inst.member().name().contains(MARK);
    }

    /** May a helper's descriptor have this type? Reflection would fail on a class that is missing. */
    public boolean canName(Type type) {
        return legalizer.declared(type).equals(type);
    }

    /** An empty helper for code of the caller, under an unused name. It is not yet added to the class. */
    public Function declare(Function caller, boolean isStatic, String descriptor) {
        Function origin = Objects.requireNonNullElse(caller.origin(), caller);
        String name = origin.name();
        String stem = name.charAt(0) == '<' ? name.substring(1, name.length() - 1) : name;
        String prefix = stem.substring(0, Math.min(stem.length(), MAX_STEM)) + MARK;
        int number = nextNumbers.getOrDefault(prefix, 0);
        while (owner.hasMethodNamed(prefix + number)) {
            number++;
        }
        nextNumbers.put(prefix, number + 1);
        int access = Access.PRIVATE | Access.SYNTHETIC | (caller.access() & Access.STRICT);
        Function helper = new Function(owner, isStatic ? access | Access.STATIC : access, prefix + number, descriptor);
        helper.setOrigin(origin);
        return helper;
    }
}
