package dev.phin.verify;

import dev.phin.hierarchy.Assignability;
import dev.phin.hierarchy.ClassHierarchy;
import dev.phin.ir.Answer;
import dev.phin.ir.Member;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The ways to answer a type check's questions about other classes, and what the input has shown so far. */
final class Evidence {
    /** Accepts whatever the inferring verifier could, which also takes an array of primitives for any interface. */
    final Rules inferring = new Judge(Mode.INFER);
    /** Accepts whatever could be true. */
    final Rules doubting = new Judge(Mode.DOUBT);
    /** Accepts the same and, since the input needs it, takes it as true from then on. */
    final Rules learning = new Judge(Mode.LEARN);
    /** Accepts only what must be true wherever the input links. */
    final Rules proving = new Judge(Mode.PROVE);

    private enum Mode {
        INFER,
        DOUBT,
        LEARN,
        PROVE
    }

    private final String self;
    private final ClassHierarchy hierarchy;
    private final Assignability assignability;
    /** For each member that a missing class may declare protected, the receivers that the input gave it. */
    private final Map<String, Set<String>> receivers = new HashMap<>();

    Evidence(String self, ClassHierarchy hierarchy) {
        this.self = self;
        this.hierarchy = hierarchy;
        assignability = hierarchy.assignability();
    }

    private final class Judge implements Rules {
        private final Mode mode;

        Judge(Mode mode) {
            this.mode = mode;
        }

        @Override
        public boolean isAssignable(String from, String to) {
            return switch (mode) {
                case INFER -> mayInfer(from, to);
                case DOUBT -> assignability.mayHold(from, to);
                case LEARN -> assignability.assume(from, to);
                case PROVE -> assignability.holds(from, to);
            };
        }

        private boolean mayInfer(String from, String to) {
            if (Assignability.holdsReferences(from) && Assignability.holdsReferences(to)) {
                return mayInfer(Assignability.component(from), Assignability.component(to));
            }
            boolean passesAsObject = from.length() == 2 && from.startsWith("[") && !to.startsWith("[");
            return assignability.mayHold(passesAsObject ? Types.OBJECT : from, to);
        }

        @Override
        public boolean isReceiver(String receiver, String owner, String name, String descriptor) {
            Answer needsOwn = hierarchy.needsOwnReceiver(new Member(owner, name, descriptor, false));
            if (needsOwn == Answer.NO || (needsOwn == Answer.UNKNOWN && mode != Mode.LEARN && mode != Mode.PROVE)) {
                return true;
            }
            if (needsOwn == Answer.YES) {
                // Not even an interface's code may call Object's protected methods on any object.
                return !receiver.equals(Types.OBJECT) && isAssignable(receiver, self);
            }
            String member = owner + '.' + name + descriptor;
            Set<String> known = receivers.get(member);
            if (known == null) {
                known = new HashSet<>(2);
                receivers.put(member, known);
            }
            if (mode == Mode.LEARN) {
                known.add(receiver);
                return true;
            }
            for (String allowed : known) {
                if (isAssignable(receiver, allowed)) {
                    return true;
                }
            }
            return isAssignable(receiver, self);
        }
    }
}
