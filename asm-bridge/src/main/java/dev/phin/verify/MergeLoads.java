package dev.phin.verify;

import dev.phin.bytecode.UnsupportedException;
import dev.phin.hierarchy.ClassHierarchy;
import dev.phin.ir.Answer;
import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;

/**
 * Follows the classes that the inferring verifier (JVMS 4.10.2) loads in order to merge types. Unlike {@link
 * FrameInference} it merges every slot, dead or not, because that verifier does.
 *
 * <p>HotSpot first asks whether the type that arrives fits the one that is there. That loads the one that is there,
 * even if only {@code Object} arrives. An interface then stays; a class loads the newcomer too. So what is loaded
 * depends on the order of the code.
 */
final class MergeLoads {
    private final Subject subject;
    private final ClassHierarchy hierarchy;
    private final Rules rules;
    /** The classes that met another type in the input, or an unusable slot. */
    private final Set<String> merged = new HashSet<>();
    /** Those meetings of the input, each in its order, of which it is not certain what they load. */
    private final Set<String> meetings = new HashSet<>();

    MergeLoads(Subject subject, ClassHierarchy hierarchy, Rules rules) {
        this.subject = subject;
        this.hierarchy = hierarchy;
        this.rules = rules;
    }

    /** Notes the merges of an input method. They are exact if the JVM is sure to infer this very code. */
    void learn(Code code, boolean exact) {
        new Run(code) {
            @Override
            void lose(String name) {
                merged.add(name);
            }

            @Override
            void meet(String known, String arriving) {
                merged.add(known);
                merged.add(arriving);
                meetings.add(known + ' ' + arriving);
                if (exact && isClass(known) && !arriving.startsWith("[")) {
                    hierarchy.assignability().assumeLoaded(known);
                    if (isClass(arriving) && hierarchy.isInterface(known) == Answer.NO) {
                        hierarchy.assignability().assumeLoaded(arriving);
                    }
                }
            }
        }.start();
    }

    /** Throws if an output method may load a class that the input did not. */
    void check(Code code) {
        new Run(code) {
            @Override
            void lose(String name) {}

            @Override
            void meet(String known, String arriving) {
                if (isClass(known) && !meetings.contains(known + ' ' + arriving)) {
                    requireLoaded(code, known);
                    if (isClass(arriving)) {
                        requireLoaded(code, arriving);
                    }
                }
            }
        }.start();
    }

    private void requireLoaded(Code code, String name) {
        if (!hierarchy.assignability().isLoaded(name)) {
            // The methods of version 50 that have good frames were not searched for merges.
            if (merged.contains(name) || subject.version == Opcodes.V1_6) {
                throw new UnsupportedException("in another order, its code might load " + name);
            }
            throw code.error("merging a slot would load " + name + ", which the input did not need");
        }
    }

    private static boolean isClass(Object type) {
        return Unions.isClass(type);
    }

    private abstract class Run extends Dataflow {
        private final Machine machine;
        private final Unions unions = new Unions(subject.node.name, hierarchy);

        Run(Code code) {
            super(code);
            machine = new Machine(subject, code, rules);
        }

        /** Two different types meet, at most one of them an array of references. */
        abstract void meet(String known, String arriving);

        /** A class meets what is no object. That loads nothing, but hides the meetings that another order would have. */
        abstract void lose(String name);

        void start() {
            if (!targets.isEmpty()) {
                solve(machine.state);
            }
        }

        @Override
        void step(int at, AbstractInsnNode instruction) {
            stepTypes(machine, at, instruction);
        }

        @Override
        Object merge(Object known, Object arriving, int slot) {
            if (Types.isObject(known) != Types.isObject(arriving)
                    && (Types.isObject(known) ? known : arriving) instanceof String lost) {
                lose(lost);
            }
            if (!Types.isObject(known) || !Types.isObject(arriving) || known == Types.NULL || arriving == Types.NULL) {
                return unions.join(known, arriving);
            }
            if (Union.holdsReferences(known) && Union.holdsReferences(arriving)) {
                return Union.arrayOf(merge(Union.component(known), Union.component(arriving), slot));
            }
            boolean mayStay = false;
            for (String first : names(known)) {
                for (String second : names(arriving)) {
                    if (!first.equals(second)) {
                        meet(first, second);
                    }
                }
                mayStay |= isClass(first) && hierarchy.isInterface(first) != Answer.NO;
            }
            Object joined = unions.join(known, arriving);
            return mayStay && joined.equals(Types.OBJECT) ? known : joined;
        }

        private Set<String> names(Object type) {
            return Union.holdsReferences(type) ? Set.of("[Ljava/lang/Object;") : Unions.classes(type);
        }
    }
}
