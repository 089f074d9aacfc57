package dev.phin.verify;

import dev.phin.hierarchy.ClassHierarchy;
import java.util.Set;
import java.util.TreeSet;
import org.objectweb.asm.tree.AbstractInsnNode;

/**
 * Finds the classes that the inferring verifier (JVMS 4.10.2) loads in order to merge them. Unlike {@link
 * FrameInference} it merges every slot, dead or not, because that verifier does.
 */
final class MergeLoads extends Dataflow {
    final Set<String> loaded = new TreeSet<>();

    /** Those too that met only {@code Object}, which needs no loading, but may itself have come from a merge. */
    final Set<String> merged = new TreeSet<>();

    private final Machine machine;
    private final Unions unions;

    private MergeLoads(Subject subject, ClassHierarchy hierarchy, Code code, Rules rules) {
        super(code);
        machine = new Machine(subject, code, rules);
        unions = new Unions(subject.node.name, hierarchy);
    }

    static MergeLoads of(Subject subject, ClassHierarchy hierarchy, Code code, Rules rules) {
        MergeLoads analysis = new MergeLoads(subject, hierarchy, code, rules);
        if (!analysis.targets.isEmpty()) {
            analysis.solve(analysis.machine.state);
        }
        return analysis;
    }

    @Override
    void step(int at, AbstractInsnNode instruction) {
        stepTypes(machine, at, instruction);
    }

    @Override
    Object merge(Object known, Object arriving, int slot) {
        noteLoads(known, arriving);
        return unions.join(known, arriving);
    }

    private void noteLoads(Object a, Object b) {
        if (!Types.isObject(a) || !Types.isObject(b) || a == Types.NULL || b == Types.NULL) {
            return;
        }
        if (Union.holdsReferences(a) && Union.holdsReferences(b)) {
            noteLoads(Union.component(a), Union.component(b));
        } else {
            note(a, b);
            note(b, a);
        }
    }

    private void note(Object type, Object other) {
        if (Unions.isClass(type)) {
            merged.addAll(Unions.classes(type));
            if (Unions.isClass(other)) {
                loaded.addAll(Unions.classes(type));
            }
        }
    }
}
