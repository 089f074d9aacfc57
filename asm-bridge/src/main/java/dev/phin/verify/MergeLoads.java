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
    private final Machine machine;
    private final Unions unions;
    private final Set<String> loaded = new TreeSet<>();

    private MergeLoads(Subject subject, ClassHierarchy hierarchy, Code code, Rules rules) {
        super(code);
        machine = new Machine(subject, code, rules);
        unions = new Unions(subject.node.name, hierarchy);
    }

    static Set<String> of(Subject subject, ClassHierarchy hierarchy, Code code, Rules rules) {
        MergeLoads analysis = new MergeLoads(subject, hierarchy, code, rules);
        if (!analysis.targets.isEmpty()) {
            analysis.solve(analysis.machine.state);
        }
        return analysis.loaded;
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
        } else if (Unions.isClass(a) && Unions.isClass(b)) {
            loaded.addAll(Unions.classes(a));
            loaded.addAll(Unions.classes(b));
        }
    }
}
