package dev.phin.lift;

import dev.phin.bytecode.TypeAnnotations;
import dev.phin.ir.Variable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LocalVariableAnnotationNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeAnnotationNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Tells which variable a slot stands for at each instruction, from the debug tables if there are any. */
final class Variables {
    private record Scope(
            int start, int end, Variable variable, @Nullable Scope next) {}

    private static final int FEW_SCOPES = 16;

    private final Bytecode code;
    private final int parameterSlots;
    private final @Nullable Scope[] scopes;

    /** For a slot with too many scopes to search, the variable at each instruction. */
    private final @Nullable Variable[] @Nullable [] byInstruction;

    private final @Nullable Variable[] unnamed;
    private final @Nullable Variable[] assigned;
    private final int[] writes;

    Variables(MethodNode method, Bytecode code, int parameterSlots) {
        this.code = code;
        this.parameterSlots = parameterSlots;
        scopes = new Scope[method.maxLocals + 1];
        byInstruction = new Variable[scopes.length][];
        unnamed = new Variable[scopes.length];
        writes = new int[scopes.length];
        Arrays.fill(writes, 0, parameterSlots, 1);
        if (method.localVariables != null) {
            for (LocalVariableNode entry : method.localVariables) {
                declare(entry);
            }
        }
        annotate(method.visibleLocalVariableAnnotations, true);
        annotate(method.invisibleLocalVariableAnnotations, false);
        for (int slot = 0; slot < scopes.length; slot++) {
            tabulate(slot);
        }
        assigned = new Variable[code.count];
        for (int i = 0; i < code.count; i++) {
            countStore(i);
        }
    }

    /** The variable that is in scope at an instruction. */
    Variable at(int slot, int index) {
        Variable variable = named(slot, index);
        return variable == null ? unnamed(slot) : variable;
    }

    /** The variable that a store or an increment assigns. */
    Variable assignedBy(int index) {
        return Objects.requireNonNull(assigned[index]);
    }

    /**
     * Gives a history to each named variable that is reassigned, and returns whether there is any. A parameter whose
     * scope ends early counts too: an optimizer may have dropped its assignment.
     */
    boolean attach(Variable.History history) {
        boolean any = false;
        for (Scope first : scopes) {
            for (Scope scope = first; scope != null; scope = scope.next) {
                Variable variable = scope.variable;
                boolean endsEarly = variable.isParameter() && scope.end < code.count;
                if (variable.name() != null && (variable.isReassigned() || endsEarly)) {
                    variable.setHistory(history);
                    any = true;
                }
            }
        }
        return any;
    }

    /** If not, the slot holds the same value wherever it can be read. */
    boolean isWrittenTwice(int slot) {
        return writes[slot] > 1;
    }

    private void countStore(int index) {
        AbstractInsnNode insn = code.insns[index];
        int opcode = insn.getOpcode();
        if (opcode != Opcodes.IINC && (opcode < Opcodes.ISTORE || opcode > Opcodes.ASTORE)) {
            return;
        }
        int slot = insn instanceof IincInsnNode increment ? increment.var : ((VarInsnNode) insn).var;
        // A scope opens after the first store, and may close with the last.
        Variable variable = named(slot, index + 1);
        variable = variable == null ? at(slot, index) : variable;
        variable.countStore();
        assigned[index] = variable;
        countWrite(slot, variable);
        if (opcode == Opcodes.LSTORE || opcode == Opcodes.DSTORE) {
            countWrite(slot + 1, variable);
        }
    }

    /** A parameter is overwritten also by another variable that takes over its slot. */
    private void countWrite(int slot, Variable written) {
        writes[slot]++;
        if (slot < parameterSlots && at(slot, 0) != written) {
            at(slot, 0).countStore();
        }
    }

    private @Nullable Variable named(int slot, int index) {
        @Nullable Variable[] known = byInstruction[slot];
        if (known != null) {
            return known[index];
        }
        Variable found = null;
        for (Scope scope = scopes[slot]; scope != null; scope = scope.next) {
            if (scope.start <= index && (index < scope.end || index == scope.start)) {
                found = scope.variable;
            }
        }
        return found;
    }

    private void tabulate(int slot) {
        int count = 0;
        for (Scope scope = scopes[slot]; scope != null; scope = scope.next) {
            count++;
        }
        if (count > FEW_SCOPES) {
            @Nullable Variable[] table = new Variable[code.count + 1];
            byInstruction[slot] = table;
            for (Scope scope = scopes[slot]; scope != null; scope = scope.next) {
                Arrays.fill(table, scope.start, Math.max(scope.end, scope.start + 1), scope.variable);
            }
        }
    }

    private Variable unnamed(int slot) {
        Variable variable = unnamed[slot];
        if (variable == null) {
            variable = new Variable(slot, null, "", null, slot < parameterSlots && named(slot, 0) == null);
            unnamed[slot] = variable;
        }
        return variable;
    }

    // A compiler gives a variable several entries when it is not assigned on every path.
    private void declare(LocalVariableNode entry) {
        if (entry.index >= scopes.length) {
            return;
        }
        int start = code.indexOf(entry.start);
        int end = code.indexOf(entry.end);
        boolean isParameter = start == 0 && entry.index < parameterSlots;
        Variable variable = null;
        for (Scope scope = scopes[entry.index]; scope != null && variable == null; scope = scope.next) {
            Variable known = scope.variable;
            boolean same = entry.name.equals(known.name())
                    && entry.desc.equals(known.descriptor())
                    && Objects.equals(entry.signature, known.signature())
                    && (known.isParameter() || !isParameter);
            variable = same ? known : null;
        }
        if (variable == null) {
            variable = new Variable(entry.index, entry.name, entry.desc, entry.signature, isParameter);
        }
        variable.extendScope(start, end);
        scopes[entry.index] = new Scope(start, end, variable, scopes[entry.index]);
    }

    private void annotate(@Nullable List<LocalVariableAnnotationNode> annotations, boolean visible) {
        if (annotations == null) {
            return;
        }
        for (LocalVariableAnnotationNode annotation : annotations) {
            for (int i = 0; i < annotation.index.size(); i++) {
                int slot = annotation.index.get(i);
                if (slot < scopes.length) {
                    Variable variable = annotated(slot, annotation.start.get(i), annotation.end.get(i));
                    if (!(variable.annotations() instanceof TypeAnnotations)) {
                        variable.setAnnotations(new TypeAnnotations(new ArrayList<>(), new ArrayList<>()));
                    }
                    TypeAnnotations known = (TypeAnnotations) Objects.requireNonNull(variable.annotations());
                    List<TypeAnnotationNode> list = visible ? known.visible() : known.invisible();
                    if (!list.contains(annotation)) {
                        list.add(annotation);
                    }
                }
            }
        }
    }

    private Variable annotated(int slot, LabelNode start, LabelNode end) {
        Variable variable = named(slot, code.indexOf(start));
        if (variable == null) {
            variable = new Variable(slot, null, "", null, code.indexOf(start) == 0 && slot < parameterSlots);
            scopes[slot] = new Scope(code.indexOf(start), code.indexOf(end), variable, scopes[slot]);
        }
        return variable;
    }
}
