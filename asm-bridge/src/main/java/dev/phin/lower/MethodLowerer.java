package dev.phin.lower;

import dev.phin.bytecode.Opcode;
import dev.phin.bytecode.TypeAnnotations;
import dev.phin.codegen.StackCode;
import dev.phin.codegen.mir.MachineInst;
import dev.phin.codegen.mir.StackMapFrame;
import dev.phin.codegen.tables.HandlerTable;
import dev.phin.codegen.tables.VariableTable;
import dev.phin.ir.Cases;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Type;
import dev.phin.ir.Variable;
import dev.phin.stack.Prices;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LocalVariableAnnotationNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.TypeAnnotationNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Writes stack code as the body of a method, with expanded frames and all its tables. */
public final class MethodLowerer implements Opcodes {
    private final StackCode code;
    private final MethodNode method;
    private final InsnList insns;
    /** By instruction, and one more for the end. */
    private final @Nullable LabelNode[] labels;

    private MethodLowerer(Function function, StackCode code) {
        this.code = code;
        method = new MethodNode(ASM9, function.access(), function.name(), function.descriptor(), null, null);
        insns = method.instructions;
        labels = new LabelNode[code.insns().size() + 1];
    }

    /** A method that has a name, flags and code, and nothing else. */
    public static MethodNode lower(Function function, StackCode code) {
        return new MethodLowerer(function, code).write();
    }

    /** For a class from before version 50, which has none. */
    public static void removeFrames(MethodNode method) {
        for (AbstractInsnNode insn : method.instructions.toArray()) {
            if (insn instanceof FrameNode) {
                method.instructions.remove(insn);
            }
        }
    }

    private MethodNode write() {
        method.maxStack = code.maxStack();
        method.maxLocals = code.maxLocals();
        writeHandlers();
        writeVariables();
        List<MachineInst> machineInsts = code.insns();
        for (MachineInst machineInst : machineInsts) {
            StackMapFrame frame = machineInst.frame;
            if (frame != null) {
                label(machineInst.index);
                labelAllocations(frame.locals());
                labelAllocations(frame.stack());
            }
        }
        for (MachineInst machineInst : machineInsts) {
            writeHead(machineInst);
            write(machineInst);
        }
        if (labels[machineInsts.size()] != null) {
            insns.add(labels[machineInsts.size()]);
        }
        return method;
    }

    private void writeHead(MachineInst machineInst) {
        LabelNode label = machineInst.startsLine ? label(machineInst.index) : labels[machineInst.index];
        if (label == null) {
            return;
        }
        insns.add(label);
        if (machineInst.startsLine) {
            insns.add(new LineNumberNode(machineInst.line, label));
        }
        StackMapFrame frame = machineInst.frame;
        if (frame != null) {
            FrameNode node = new FrameNode(F_NEW, 0, new Object[0], 0, new Object[0]);
            node.local = items(frame.locals());
            node.stack = items(frame.stack());
            insns.add(node);
        }
    }

    private void write(MachineInst machineInst) {
        switch (machineInst.kind) {
            case LOAD -> insns.add(new VarInsnNode(ILOAD + InsnEmitter.variant(machineInst.type), machineInst.slot));
            case STORE -> insns.add(new VarInsnNode(ISTORE + InsnEmitter.variant(machineInst.type), machineInst.slot));
            case INCREMENT -> insns.add(new IincInsnNode(machineInst.slot, machineInst.amount));
            case PUSH -> InsnEmitter.push(machineInst.constant(), insns);
            case POP -> insns.add(new InsnNode(POP + machineInst.words() - 1));
            case DUP -> insns.add(new InsnNode(DUP + 3 * (machineInst.words() - 1) + machineInst.depth()));
            case SWAP -> insns.add(new InsnNode(SWAP));
            case NOP -> insns.add(new InsnNode(NOP));
            case INST -> insns.add(annotated(InsnEmitter.of(machineInst.inst()), machineInst.inst()));
            case GOTO -> insns.add(new JumpInsnNode(GOTO, target(machineInst, 0)));
            case BRANCH -> insns.add(new JumpInsnNode(branchOpcode(machineInst), target(machineInst, 0)));
            case SWITCH -> insns.add(dispatch(machineInst));
            case RETURN -> insns.add(new InsnNode(IRETURN + InsnEmitter.variant(machineInst.type)));
            case START, RELEASE, HOLD -> throw new IllegalStateException(machineInst.kind + " is not code");
        }
    }

    private static int branchOpcode(MachineInst machineInst) {
        boolean unary = machineInst.words() == 1;
        int first = machineInst.type.isPrimitive() ? (unary ? IFEQ : IF_ICMPEQ) : (unary ? IFNULL : IF_ACMPEQ);
        return first + Opcode.ofBranch(machineInst.condition) - IFEQ;
    }

    private AbstractInsnNode dispatch(MachineInst machineInst) {
        Cases cases = machineInst.inst().cases();
        LabelNode otherwise = target(machineInst, 0);
        if (Prices.isTable(cases.size(), cases.span())) {
            LabelNode[] table = new LabelNode[(int) cases.span()];
            Arrays.fill(table, otherwise);
            for (int i = 0; i < cases.size(); i++) {
                table[cases.key(i) - cases.key(0)] = target(machineInst, cases.edge(i));
            }
            return new TableSwitchInsnNode(cases.key(0), cases.key(cases.size() - 1), otherwise, table);
        }
        int[] keys = new int[cases.size()];
        LabelNode[] targets = new LabelNode[keys.length];
        for (int i = 0; i < keys.length; i++) {
            keys[i] = cases.key(i);
            targets[i] = target(machineInst, cases.edge(i));
        }
        return new LookupSwitchInsnNode(otherwise, keys, targets);
    }

    private static AbstractInsnNode annotated(AbstractInsnNode insn, Inst inst) {
        if (inst.annotations() instanceof TypeAnnotations annotations) {
            insn.visibleTypeAnnotations = orNull(annotations.visible());
            insn.invisibleTypeAnnotations = orNull(annotations.invisible());
        }
        return insn;
    }

    private void writeHandlers() {
        for (HandlerTable.Entry handler : code.handlers()) {
            TryCatchBlockNode entry = new TryCatchBlockNode(
                    label(handler.start()),
                    label(handler.end()),
                    label(handler.landing()),
                    handler.edge().catchType());
            if (handler.edge().annotations() instanceof TypeAnnotations annotations) {
                entry.visibleTypeAnnotations = copies(annotations.visible());
                entry.invisibleTypeAnnotations = copies(annotations.invisible());
            }
            method.tryCatchBlocks.add(entry);
        }
    }

    private void writeVariables() {
        method.localVariables = new ArrayList<>(code.scopes().size());
        for (VariableTable.Scope scope : code.scopes()) {
            Variable variable = scope.variable();
            LabelNode start = label(scope.start());
            LabelNode end = label(scope.end());
            if (variable.name() != null) {
                String signature = code.isForSize() ? null : variable.signature();
                method.localVariables.add(new LocalVariableNode(
                        variable.name(), variable.descriptor(), signature, start, end, scope.slot()));
            }
            if (variable.annotations() instanceof TypeAnnotations annotations) {
                method.visibleLocalVariableAnnotations =
                        annotate(method.visibleLocalVariableAnnotations, annotations.visible(), scope);
                method.invisibleLocalVariableAnnotations =
                        annotate(method.invisibleLocalVariableAnnotations, annotations.invisible(), scope);
            }
        }
    }

    private @Nullable List<LocalVariableAnnotationNode> annotate(
            @Nullable List<LocalVariableAnnotationNode> known,
            List<TypeAnnotationNode> added,
            VariableTable.Scope scope) {
        List<LocalVariableAnnotationNode> all = known == null ? new ArrayList<>() : known;
        for (TypeAnnotationNode annotation : added) {
            LocalVariableAnnotationNode copy = new LocalVariableAnnotationNode(
                    annotation.typeRef,
                    annotation.typePath,
                    new LabelNode[] {label(scope.start())},
                    new LabelNode[] {label(scope.end())},
                    new int[] {scope.slot()},
                    annotation.desc);
            copy.values = annotation.values;
            all.add(copy);
        }
        return orNull(all);
    }

    // ASM writes each entry's index into its annotations, so entries cannot share them.
    private static @Nullable List<TypeAnnotationNode> copies(List<TypeAnnotationNode> annotations) {
        List<TypeAnnotationNode> copies = new ArrayList<>();
        for (TypeAnnotationNode annotation : annotations) {
            TypeAnnotationNode copy = new TypeAnnotationNode(annotation.typeRef, annotation.typePath, annotation.desc);
            copy.values = annotation.values;
            copies.add(copy);
        }
        return orNull(copies);
    }

    private static <T> @Nullable List<T> orNull(List<T> list) {
        return list.isEmpty() ? null : list;
    }

    private void labelAllocations(List<Object> types) {
        for (Object type : types) {
            if (type instanceof MachineInst allocation) {
                label(allocation.index);
            }
        }
    }

    private List<Object> items(List<Object> types) {
        List<Object> items = new ArrayList<>(types.size());
        for (Object type : types) {
            items.add(type instanceof MachineInst allocation ? label(allocation.index) : frameItem((Type) type));
        }
        return items;
    }

    /** A type as ASM writes it in a frame. */
    public static Object frameItem(Type type) {
        return switch (type.kind()) {
            case VOID -> TOP;
            case INT -> INTEGER;
            case LONG -> LONG;
            case FLOAT -> FLOAT;
            case DOUBLE -> DOUBLE;
            case NULL -> NULL;
            case REFERENCE -> type.name();
            case UNINITIALIZED_THIS -> UNINITIALIZED_THIS;
            case UNINITIALIZED -> throw new IllegalArgumentException("a frame names a new object by its step");
        };
    }

    private LabelNode target(MachineInst jump, int index) {
        return label(jump.target(index));
    }

    private LabelNode label(int index) {
        LabelNode label = labels[index];
        if (label == null) {
            label = new LabelNode();
            labels[index] = label;
        }
        return label;
    }
}
