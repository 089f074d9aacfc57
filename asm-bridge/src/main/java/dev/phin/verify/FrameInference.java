package dev.phin.verify;

import dev.phin.hierarchy.ClassHierarchy;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LocalVariableAnnotationNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Gives expanded frames to a method that has none, and removes its dead code. Dead slots become top. A merge takes the
 * type that all its values have, else their known common superclass, else the type that its uses demand.
 */
final class FrameInference extends Dataflow {
    private final Subject subject;
    private final Machine machine;
    private final LocalLiveness liveness;
    private final Unions unions;
    private final int localCount;
    private boolean settled;

    /** Finds the types, or throws if the code has none. The method is not changed yet. */
    FrameInference(Subject subject, ClassHierarchy hierarchy, Code code, Rules rules) {
        super(code);
        this.subject = subject;
        localCount = code.method.maxLocals;
        machine = new Machine(subject, code, rules);
        liveness = new LocalLiveness(code, targets);
        unions = new Unions(subject.node.name, hierarchy);
        solve(machine.state);
        if (!unions.isEmpty()) {
            settled = true;
            for (int block = 0; block < code.count; block++) {
                runBlock(block, machine.state);
            }
            code.current = -1;
            unions.nameAll();
        }
    }

    /** The locals that the parameters and instructions need. */
    static int localsUsed(Subject subject, Code code) {
        int count = subject.signature(code.method.desc).argumentSlots + (Machine.isStatic(subject, code) ? 0 : 1);
        for (int i = 0; i < code.count; i++) {
            if (code.insns[i] instanceof VarInsnNode access) {
                count = Math.max(count, access.var + LocalLiveness.slots(access.getOpcode()));
            } else if (code.insns[i] instanceof IincInsnNode increment) {
                count = Math.max(count, increment.var + 1);
            }
        }
        return count;
    }

    int maxStack() {
        return machine.deepest;
    }

    @Override
    void step(int at, AbstractInsnNode instruction) {
        StaticConstraints.check(subject, code, instruction);
        stepTypes(machine, at, instruction);
    }

    @Override
    Object admit(int block, int slot, Object type) {
        return type == Types.UNINITIALIZED_THIS || liveness.isLive(block, slot) ? type : Types.TOP;
    }

    @Override
    Object merge(Object known, Object arriving, int slot) {
        if (settled) {
            unions.connect(arriving, known);
        }
        Object joined = unions.join(known, arriving);
        code.require(slot < localCount || joined != Types.TOP, "paths meet with different kinds of value on the stack");
        return joined;
    }

    /** Can every frame be written down? If not, {@link #apply} must not be called. */
    boolean isExpressible() {
        for (int at = targets.nextSetBit(0); at >= 0; at = targets.nextSetBit(at + 1)) {
            State entry = entries[at];
            if (entry != null && !(isNamed(entry.locals) && isNamed(entry.stack) && keepsThis(entry))) {
                return false;
            }
        }
        return true;
    }

    private static boolean isNamed(Object[] types) {
        for (Object type : types) {
            if (type instanceof Union union && Unions.nameOf(union) == null) {
                return false;
            }
        }
        return true;
    }

    /** A frame can say that {@code super()} is still due only through a local. */
    private static boolean keepsThis(State entry) {
        return !entry.beforeSuper || List.of(entry.locals).contains(Types.UNINITIALIZED_THIS);
    }

    /** Writes the frames into the method, and takes out whatever is dead. */
    void apply() {
        MethodNode method = code.method;
        List<TryCatchBlockNode> handlers = new ArrayList<>();
        for (int entry = 0; entry < code.handlers.length; entry++) {
            if (anyReached(code.start(entry), code.end(entry))) {
                handlers.add(method.tryCatchBlocks.get(entry));
            }
        }
        method.tryCatchBlocks = handlers;
        dropDeadVariables(method);
        InsnList list = method.instructions;
        AbstractInsnNode[] nodes = list.toArray();
        LineNumberNode deadLine = null;
        int at = 0;
        for (AbstractInsnNode node : nodes) {
            boolean live = at < code.count && reached.get(at);
            if (node instanceof LineNumberNode line) {
                deadLine = live ? null : line;
            } else if (node.getOpcode() >= 0) {
                if (live && deadLine != null) { // the line of dead code runs on into this instruction
                    list.insertBefore(node, new LineNumberNode(deadLine.line, labelBefore(node)));
                    deadLine = null;
                }
                at++;
            }
            if (node instanceof FrameNode || (!live && !(node instanceof LabelNode))) {
                list.remove(node);
            }
        }
        insertFrames(list);
    }

    private void insertFrames(InsnList list) {
        for (int at = 0; at < code.count; at++) {
            State entry = entries[at];
            AbstractInsnNode instruction = code.insns[at];
            if (entry != null && targets.get(at)) {
                Object[] locals = frameTypes(entry.locals, true);
                Object[] stack = frameTypes(entry.stack, false);
                list.insertBefore(
                        instruction, new FrameNode(Opcodes.F_NEW, locals.length, locals, stack.length, stack));
            }
            if (instruction.getOpcode() == Subroutines.RETURN_CHECK && reached.get(at)) {
                list.set(instruction, new InsnNode(Opcodes.NOP));
            } else if (instruction instanceof Subroutines.Call && reached.get(at)) {
                list.set(instruction, new InsnNode(Opcodes.ACONST_NULL));
            }
        }
    }

    private boolean anyReached(int start, int end) {
        int first = reached.nextSetBit(start);
        return first >= 0 && first < end;
    }

    private boolean coversLiveCode(LabelNode start, LabelNode end) {
        return code.contains(start) && code.contains(end) && anyReached(code.at(start), code.at(end));
    }

    private void dropDeadVariables(MethodNode method) {
        if (method.localVariables != null && !method.localVariables.isEmpty()) {
            method.localVariables.removeIf(variable -> !coversLiveCode(variable.start, variable.end));
        }
        dropDeadAnnotations(method.visibleLocalVariableAnnotations);
        dropDeadAnnotations(method.invisibleLocalVariableAnnotations);
    }

    private void dropDeadAnnotations(@Nullable List<LocalVariableAnnotationNode> annotations) {
        if (annotations != null) {
            annotations.removeIf(annotation -> !coversLiveCode(annotation.start.getFirst(), annotation.end.getFirst()));
        }
    }

    private LabelNode labelBefore(AbstractInsnNode instruction) {
        for (AbstractInsnNode at = instruction.getPrevious(); at != null && at.getOpcode() < 0; at = at.getPrevious()) {
            if (at instanceof LabelNode label) {
                return label;
            }
        }
        LabelNode label = new LabelNode();
        code.method.instructions.insertBefore(instruction, label);
        return label;
    }

    private Object[] frameTypes(Object[] slots, boolean trim) {
        List<Object> types = new ArrayList<>(slots.length);
        for (int i = 0; i < slots.length; i += Types.size(slots[i])) {
            types.add(
                    switch (slots[i]) {
                        case Types.Basic basic -> Types.frameItem(basic);
                        case Union union -> Unions.nameOf(union);
                        case TypeInsnNode allocation -> labelBefore(allocation);
                        case Subroutines.Address _ -> Opcodes.NULL;
                        default -> slots[i];
                    });
        }
        while (trim && !types.isEmpty() && types.getLast().equals(Opcodes.TOP)) {
            types.removeLast();
        }
        return types.toArray();
    }
}
