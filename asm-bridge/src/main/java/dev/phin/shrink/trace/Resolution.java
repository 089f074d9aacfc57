package dev.phin.shrink.trace;

import dev.phin.shrink.program.ProgramClass;
import dev.phin.shrink.program.ProgramMember;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;

/** The JVM's lookups of members (JVMS 5.4.3 and 5.4.6). Where versions of a class differ, each counts. */
public final class Resolution {
    private Resolution() {}

    /** The declarations that a reference may resolve to. */
    public static List<ProgramMember> resolve(ProgramClass owner, String key) {
        ProgramMember own = owner.members.get(key);
        if (own != null && own.isInEveryVersion()) {
            return List.of(own);
        }
        return find(owner, key, false);
    }

    /** The methods that a virtual call may select on an instance of exactly this class. */
    static List<ProgramMember> select(ProgramClass receiver, String key) {
        return find(receiver, key, true);
    }

    private static List<ProgramMember> find(ProgramClass start, String key, boolean isSelection) {
        List<ProgramMember> found = new ArrayList<>(1);
        boolean mayFallThrough = false;
        boolean isField = key.indexOf('(') < 0;
        List<ProgramClass> chain = new ArrayList<>(List.of(start));
        for (int i = 0; i < chain.size(); i++) {
            ProgramClass type = chain.get(i);
            ProgramMember member = type.members.get(key);
            boolean counts = member != null && (!isSelection || member.isOverridable());
            if (member != null && counts) {
                found.add(member);
            }
            // A class of the JDK may lack the method in the release that runs. And a package-private method overrides
            // only in its package.
            boolean isFinal = member != null
                    && counts
                    && member.isInEveryVersion()
                    && (!isSelection || member.is(Opcodes.ACC_PUBLIC | Opcodes.ACC_PROTECTED));
            if (!isFinal) {
                mayFallThrough |= type.superclasses.isEmpty();
                for (ProgramClass superclass : type.superclasses) {
                    if (!chain.contains(superclass)) {
                        chain.add(superclass);
                    }
                }
            }
        }
        if (mayFallThrough || isField) {
            addFromInterfaces(start, key, isField, found);
        }
        return found;
    }

    /** Of methods, only the maximally specific ones. */
    private static void addFromInterfaces(ProgramClass start, String key, boolean isField, List<ProgramMember> found) {
        List<ProgramMember> candidates = new ArrayList<>(0);
        for (ProgramClass type : start.ancestors()) {
            ProgramMember member = type.isInterface() ? type.members.get(key) : null;
            if (member != null && (isField || member.isOverridable())) {
                candidates.add(member);
            }
        }
        for (ProgramMember candidate : candidates) {
            boolean isHidden = false;
            for (ProgramMember other : candidates) {
                isHidden |= !other.equals(candidate)
                        && other.isInEveryVersion()
                        && other.owner.ancestors().contains(candidate.owner);
            }
            if (!isHidden && !found.contains(candidate)) {
                found.add(candidate);
            }
        }
    }
}
