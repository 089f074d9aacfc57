package dev.phin.lift;

import dev.phin.bytecode.Constants;
import dev.phin.bytecode.Insns;
import dev.phin.bytecode.Opcode;
import dev.phin.bytecode.TypeAnnotations;
import dev.phin.ir.Block;
import dev.phin.ir.Cases;
import dev.phin.ir.ClassUnit;
import dev.phin.ir.Condition;
import dev.phin.ir.Constant;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Type;
import dev.phin.ir.Value;
import dev.phin.ir.Variable;
import dev.phin.transform.Edits;
import dev.phin.transform.Phis;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Runs a method's bytecode on values in place of data, basic block by basic block, and so builds its SSA form. */
final class MethodLifter implements Opcodes {

    private final Function function;
    private final Bytecode code;
    private final BlockMap blockMap;
    private final Variables variables;
    private final Merges merges;
    private final DebugValueHistory debugValues;
    private final FrameState frame;
    private final Holds holds;
    private final boolean keepsLines;
    private Block block;

    /** The slots as catch edges and debug values see them, shared until the next store. */
    private @Nullable Snapshot slotsSnapshot;

    MethodLifter(ClassUnit owner, MethodNode method, long room, boolean keepsLines) {
        this.keepsLines = keepsLines;
        function = new Function(owner, method.access & 0xffff, method.name, method.desc);
        block = function.entry();
        code = new Bytecode(method);
        blockMap = new BlockMap(code);
        frame = new FrameState(method.maxLocals, method.maxStack + 2);
        int slots = 0;
        for (Param param : block.params()) {
            frame.cells[slots] = param;
            slots += param.type().size();
        }
        variables = new Variables(method, code, slots);
        debugValues = new DebugValueHistory(variables);
        merges = new Merges(code, blockMap, variables, debugValues, room, owner.isInferred());
        holds = new Holds(code, blockMap, !owner.isInferred());
        for (int slot = 0; slot < slots; slot += frame.get(slot).type().size()) {
            frame.get(slot).setVariable(variables.at(slot, 0));
        }
    }

    Function lift() {
        BytecodeBlock first = blockMap.at(0);
        for (BytecodeBlock basicBlock : blockMap.inCodeOrder()) {
            basicBlock.block = basicBlock == first && !first.isLoopHeader ? block : function.addBlock();
        }
        if (first.isLoopHeader) {
            jump(first, code.lines[0], Inst.NO_LINE);
        }
        for (BytecodeBlock basicBlock : blockMap.reversePostorder()) {
            lift(basicBlock);
        }
        if (function.blockLimit() > 1) {
            // In this order, since an unused phi takes its releases along, and a trivial one hands them to its value.
            Phis.removeTrivial(function);
            debugValues.forgetRemainingPhis();
            Phis.removeUnused(function);
        }
        return function;
    }

    private void lift(BytecodeBlock basicBlock) {
        block = blockOf(basicBlock);
        slotsSnapshot = null;
        if (!block.isEntry()) {
            merges.enter(basicBlock, block, frame);
        }
        holds.enter(basicBlock);
        if (basicBlock.isLanding) {
            frame.push(append(new Inst(Op.CAUGHT, merges.caughtType(basicBlock), null), basicBlock.start));
        }
        for (int index = basicBlock.start; index < basicBlock.end; index++) {
            lift(code.insns[index], index);
        }
        Inst last = block.last();
        if (last == null || !last.op().isTerminator()) {
            jump(
                    blockMap.at(basicBlock.end),
                    Inst.NO_LINE,
                    basicBlock.isLanding ? Inst.NO_LINE : code.lines[basicBlock.end - 1]);
        }
        holds.leave(basicBlock);
    }

    private void lift(AbstractInsnNode insn, int index) {
        int opcode = insn.getOpcode();
        if (opcode == NOP) {
            return;
        } else if (opcode <= SIPUSH) {
            frame.push(Operations.literal(insn));
        } else if (insn instanceof VarInsnNode access) {
            if (opcode <= ALOAD) {
                frame.push(load(access.var, index));
            } else {
                store(access.var, frame.pop(), index);
            }
        } else if (insn instanceof LdcInsnNode load) {
            Constant constant = Constants.lift(load.cst);
            if (code.staysInPlace(load)) {
                operate(new Inst(Op.LDC, constant.type(), constant), insn, index);
            } else {
                frame.push(new Literal(constant));
            }
        } else if (insn instanceof IincInsnNode step) {
            Inst sum = new Inst(Op.ADD, Type.INT, null, load(step.var, index), Literal.of(step.incr));
            store(step.var, append(sum, index), index);
        } else if (opcode >= POP && opcode <= SWAP) {
            shuffle(opcode);
        } else if (insn instanceof JumpInsnNode jump) {
            branch(opcode, blockMap.at(jump.label), index);
        } else if (opcode == TABLESWITCH || opcode == LOOKUPSWITCH) {
            dispatch(insn, index);
        } else if (opcode >= IRETURN && opcode <= RETURN) {
            append(new Inst(Op.RETURN, Type.VOID, null, frame.pop(opcode == RETURN ? 0 : 1)), index);
        } else if (opcode == ATHROW) {
            append(new Inst(Op.THROW, Type.VOID, null, frame.pop()), index);
            addCatches(index);
        } else {
            operate(Operations.lift(insn, frame), insn, index);
        }
    }

    private Value load(int slot, int index) {
        Value value = frame.get(slot);
        Variable home = value.variable();
        if (home != null && home.slot() != slot) {
            value.noteReadAs(variables.at(slot, index));
        }
        return value;
    }

    private void store(int slot, Value value, int index) {
        if (debugValues.areWanted()) {
            debugValues.add(code.lines[index], index, false, slots());
        }
        holds.noteStore(slot);
        value.addHome(slot);
        if (value.variable() == null && !(value instanceof Literal)) {
            value.setVariable(variables.assignedBy(index));
        }
        Value before = slot == 0 ? null : frame.cells[slot - 1];
        if (before != null && before.type().size() == 2) {
            frame.cells[slot - 1] = null;
        }
        overwrite(slot, value, index);
        if (value.type().size() == 2) {
            overwrite(slot + 1, null, index);
        }
        slotsSnapshot = null;
    }

    private void overwrite(int slot, @Nullable Value value, int index) {
        Value old = frame.cells[slot];
        frame.cells[slot] = value;
        if (old == FrameState.ANY_OBJECT) {
            append(new Inst(Op.RELEASE, Type.VOID, null, Literal.of(slot)), index);
        } else if (old != null
                && old.type().kind() == Type.Kind.REFERENCE
                && !(old instanceof Literal)
                && !frame.holdsInSlot(old)) {
            boolean clears = value != null && value.type().kind() == Type.Kind.NULL;
            append(new Inst(Op.RELEASE, Type.VOID, clears ? Constant.Null.NULL : null, old), index);
        }
    }

    private void operate(Inst inst, AbstractInsnNode insn, int index) {
        append(inst, index);
        inst.setAnnotations(TypeAnnotations.of(insn.visibleTypeAnnotations, insn.invisibleTypeAnnotations));
        if (addCatches(index)) {
            Block next = function.addBlockAfter(block);
            block.jump(next);
            block = next;
        }
        if (inst.op() == Op.INIT) {
            Value object = inst.operand(0);
            inst.setVariable(object.type().kind() == Type.Kind.UNINITIALIZED_THIS ? object.variable() : null);
            frame.replace(object, inst);
            slotsSnapshot = null;
        } else if (!inst.type().isVoid()) {
            frame.push(inst);
        }
        List<Value> held = inst.op().isCall() ? holds.after(index, frame) : List.of();
        if (!held.isEmpty()) {
            append(new Inst(Op.HOLD, Type.VOID, null, held.toArray(new Value[0])), index);
        }
    }

    private boolean addCatches(int index) {
        TryCatchBlockNode[] handlers = code.handlers(index);
        for (TryCatchBlockNode entry : handlers) {
            BytecodeBlock landing = blockMap.landing(entry);
            Edge edge = block.addCatch(entry.type, blockOf(landing));
            edge.setAnnotations(TypeAnnotations.of(entry.visibleTypeAnnotations, entry.invisibleTypeAnnotations));
            merges.arrive(landing, edge, slots());
        }
        return handlers.length > 0;
    }

    private void shuffle(int opcode) {
        if (opcode <= POP2) {
            frame.top -= opcode - POP + 1;
        } else if (opcode == SWAP) {
            frame.duplicate(1, 1);
            frame.top--;
        } else {
            frame.duplicate((opcode - DUP) / 3 + 1, (opcode - DUP) % 3);
        }
    }

    private void branch(int opcode, BytecodeBlock target, int index) {
        if (opcode == GOTO) {
            jump(target, code.lines[index], code.lines[index > 0 && code.frames[index] == null ? index - 1 : index]);
            return;
        }
        Value right = opcode <= IFLE ? Literal.of(0) : opcode >= IFNULL ? Literal.ofNull() : frame.pop();
        Condition condition = Opcode.condition(opcode);
        append(new Inst(Op.IF, Type.VOID, condition, frame.pop(), right), index);
        Snapshot snapshot = frame.snapshot();
        addEdge(target, snapshot);
        addEdge(blockMap.at(index + 1), snapshot);
    }

    private void dispatch(AbstractInsnNode insn, int index) {
        Value key = frame.pop();
        Snapshot snapshot = frame.snapshot();
        List<LabelNode> all = Insns.targets(insn);
        BytecodeBlock otherwise = blockMap.at(all.getFirst());
        addEdge(otherwise, snapshot);
        List<LabelNode> labels = all.subList(1, all.size());
        IdentityHashMap<BytecodeBlock, Integer> edgeTo = new IdentityHashMap<>();
        int[] keys = new int[labels.size()];
        int[] edges = new int[labels.size()];
        int count = 0;
        for (int i = 0; i < labels.size(); i++) {
            BytecodeBlock target = blockMap.at(labels.get(i));
            if (target == otherwise) {
                continue;
            }
            Integer edge = edgeTo.get(target);
            if (edge == null) {
                edge = block.edges().size();
                edgeTo.put(target, edge);
                addEdge(target, snapshot);
            }
            keys[count] = insn instanceof TableSwitchInsnNode table
                    ? table.min + i
                    : ((LookupSwitchInsnNode) insn).keys.get(i);
            edges[count++] = edge;
        }
        Cases cases = new Cases(Arrays.copyOf(keys, count), Arrays.copyOf(edges, count));
        append(new Inst(Op.SWITCH, Type.VOID, cases, key), index);
    }

    /** The last line may hold nothing but assignments and pushes, which live on only in the edge. */
    private void jump(BytecodeBlock target, int line, int lastLine) {
        Inst last = block.last();
        while (last != null && !Edits.showsLine(last)) {
            last = last.previous();
        }
        block.append(new Inst(Op.GOTO, Type.VOID, null).atLine(line));
        addEdge(target, frame.snapshot());
        if (keepsLines && (last == null || last.line() != lastLine)) {
            block.edge(0).setLine(lastLine);
        }
    }

    private void addEdge(BytecodeBlock target, Snapshot snapshot) {
        merges.arrive(target, block.addEdge(blockOf(target)), snapshot);
    }

    private Inst append(Inst inst, int index) {
        if (Edits.showsLine(inst) && debugValues.areWanted()) {
            debugValues.add(code.lines[index], index, inst.op().isCall(), slots());
        }
        return block.append(inst.atLine(code.lines[index]));
    }

    private Snapshot slots() {
        if (slotsSnapshot == null) {
            slotsSnapshot = frame.snapshotOfSlots();
        }
        return slotsSnapshot;
    }

    private static Block blockOf(BytecodeBlock basicBlock) {
        return Objects.requireNonNull(basicBlock.block);
    }
}
