package dev.phin.codegen.stackify;

import dev.phin.codegen.mir.MachineBlock;
import dev.phin.codegen.mir.MachineEdge;
import dev.phin.codegen.mir.MachineFunction;
import dev.phin.codegen.mir.MachineInst;
import dev.phin.codegen.mir.Move;
import dev.phin.codegen.mir.VirtualRegister;
import dev.phin.ir.Block;
import dev.phin.ir.Constant;
import dev.phin.ir.Inst;
import dev.phin.ir.Lifetimes;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Value;
import dev.phin.stack.Immediates;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Fills the blocks with instructions, in the order of the IR's instructions. */
public final class Stackifier {
    private static final Value[] NO_VALUES = {};
    private static final int LOOKAHEAD = 16;

    private final MachineFunction function;
    private final @Nullable UseInfo[] useInfos;
    private final SeseRegions regions;
    private final OperandStack operands = new OperandStack();
    private final OperandStack.@Nullable Tree[] exitTrees;
    private final Map<Constant, UseInfo> pinnedLiterals = new HashMap<>();
    private final List<MachineInst> markers = new ArrayList<>();
    private @Nullable UseInfo[] scratch = new UseInfo[8];
    private int time;

    /** The current instruction's place in its block. */
    private int index;

    /** The first of the current block's outgoing edges that may be a catch edge without its instruction. */
    private int nextCatch;

    private Stackifier(MachineFunction function) {
        this.function = function;
        useInfos = new UseInfo[function.ir.valueLimit()];
        regions = new SeseRegions(function);
        exitTrees = new OperandStack.Tree[function.blocks.size()];
    }

    public static void stackify(MachineFunction function) {
        Stackifier stackifier = new Stackifier(function);
        for (MachineBlock block : function.blocks) {
            stackifier.survey(block);
        }
        for (MachineBlock block : function.blocks) {
            stackifier.addMoves(block);
        }
        stackifier.time = 0;
        for (MachineBlock block : function.blocks) {
            stackifier.fill(block);
        }
        stackifier.finish();
    }

    private void survey(MachineBlock block) {
        time++;
        for (Param param : paramsOf(block)) {
            VirtualRegister register = define(param, block);
            register.isParameter = block.index == 0;
            // Only a helper can be passed what the input kept on the stack.
            register.isTransient &= !register.isParameter || (function.ir.origin() != null && !param.isReceiver());
        }
        for (Inst inst : block.body) {
            time++;
            if (inst.op() == Op.RELEASE) {
                UseInfo released = canLetGo(inst.operand(0)) ? usesOf(inst.operand(0)) : null;
                if (released != null) {
                    released.register.hasRelease = true;
                }
                continue;
            }
            if (inst.op() == Op.HOLD) {
                continue;
            }
            function.hasCalls |= inst.op().isCall();
            boolean arithmetic = inst.op().isArithmetic();
            for (int i = 0; i < inst.operandCount(); i++) {
                boolean isIndex = i == 1 && inst.op() == Op.ARRAY_LOAD;
                noteUse(inst.operand(i), block, isIndex || (i == 0 && !arithmetic));
            }
            if (inst.initializesThis()) {
                useInfos[inst.id()] = usesOf(inst.operand(0)); // it happens in place, in slot 0
            } else if (!inst.type().isVoid()) {
                define(inst, block);
            }
        }
        time++;
        for (Value operand : block.exitOperands) {
            noteUse(operand, block, false);
        }
    }

    private static List<Param> paramsOf(MachineBlock block) {
        return block.index == 0 || block.incoming.getFirst().arguments.length > 0 ? block.irBlock.params() : List.of();
    }

    private VirtualRegister define(Value value, MachineBlock block) {
        VirtualRegister register = function.addRegister(value, value.type(), value.variable(), block);
        // No release names an object before its constructor has run, so its slot is let go of like a temporary's.
        register.isTransient = (value.variable() == null || (value instanceof Inst made && made.op() == Op.NEW))
                && !value.type().isPrimitive()
                && !(value instanceof Inst inst && inst.op() == Op.LDC);
        useInfos[value.id()] = new UseInfo(register, time);
        return register;
    }

    private void noteUse(Value value, MachineBlock block, boolean atBottom) {
        if (!(value instanceof Literal)) {
            Objects.requireNonNull(usesOf(value)).noteUse(time, block, atBottom);
        }
    }

    private void addMoves(MachineBlock block) {
        if (block.index == 0) {
            return;
        }
        for (Param param : paramsOf(block)) {
            if (param.useCount() == 0 || block.stackParams.contains(param)) {
                continue;
            }
            VirtualRegister phi = Objects.requireNonNull(usesOf(param)).register;
            phi.moves = new ArrayList<>(block.incoming.size());
            for (MachineEdge edge : block.incoming) {
                Value argument = edge.arguments[param.index()];
                UseInfo source = usesOf(argument);
                Move move = new Move(
                        edge, phi, source == null ? null : source.register, source == null ? (Literal) argument : null);
                if (source != null) {
                    source.moves++;
                    source.register.loads++;
                }
                edge.moves = edge.moves.isEmpty() ? new ArrayList<>(2) : edge.moves;
                edge.moves.add(move);
                phi.moves.add(move);
            }
        }
    }

    private void fill(MachineBlock block) {
        time++;
        nextCatch = 0;
        if (!block.stackParams.isEmpty()) {
            receive(block);
        }
        for (index = 0; index < block.body.size(); index++) {
            Inst inst = block.body.get(index);
            time++;
            if (inst.op() == Op.CAUGHT) {
                keep(inst, new OperandStack.Tree(null, time), block);
            } else if (inst.op() == Op.HOLD) {
                hold(inst, block);
            } else if (inst.op() != Op.RELEASE) {
                emit(inst, block);
            } else if (inst.releasesSlot()) {
                new MachineInst(MachineInst.Kind.RELEASE, 0, 0).before(block.exit).amount =
                        ((Literal) inst.operand(0)).asInt();
                function.releasesSlots = true;
            } else if (canLetGo(inst.operand(0))) {
                VirtualRegister register = Objects.requireNonNull(usesOf(inst.operand(0))).register;
                new MachineInst(MachineInst.Kind.RELEASE, 0, 0).of(register).before(block.exit);
            }
        }
        time++;
        MachineInst exit = block.exit;
        exitTrees[block.index] = arrange(block.exitOperands, exit);
        if (exit.kind == MachineInst.Kind.GOTO) {
            exit.pushes = exit.pops; // they stay for the target
        } else if (exit.kind == MachineInst.Kind.INST) {
            attachCatches(exit, block);
        }
    }

    /** A value that the block goes on to use is still there, in its slot or on the stack. */
    private void hold(Inst hold, MachineBlock block) {
        for (int i = 0; i < hold.operandCount(); i++) {
            UseInfo uses = canLetGo(hold.operand(i)) ? usesOf(hold.operand(i)) : null;
            if (uses != null && (uses.lastBlock != block.index || uses.lastUse < time)) {
                new MachineInst(MachineInst.Kind.HOLD, 0, 0).of(uses.register).before(block.exit);
                uses.register.loads++;
            }
        }
    }

    /** A pass may find that a released value is a parameter. If the input keeps that to the end, so does its slot. */
    private static boolean canLetGo(Value value) {
        return !(value instanceof Literal) && !Lifetimes.isKeptParameter(value);
    }

    private void receive(MachineBlock block) {
        List<Param> params = block.stackParams;
        for (int i = params.size() - 1; i >= 0; i--) {
            store(params.get(i), block);
        }
        // The lowest one's expression is the whole branching, from the first test on.
        int first = regions.startBefore(block.index);
        OperandStack.Tree branching = first < 0 ? null : exitTrees[first];
        if (branching != null) {
            operands.dropSince(branching.time);
        }
        for (int i = 0; i < params.size(); i++) {
            offer(params.get(i), i == 0 && branching != null ? branching : new OperandStack.Tree(null, time), block);
        }
    }

    private void emit(Inst inst, MachineBlock block) {
        Value[] values = inst.operandCount() == 0 ? NO_VALUES : inst.operands();
        boolean hasResult = !inst.type().isVoid();
        if (inst.op() == Op.INIT) {
            hasResult = !inst.initializesThis() && inst.isUsed();
            if (hasResult) { // the constructor takes one copy and leaves the other initialized
                Value[] doubled = new Value[values.length + 1];
                System.arraycopy(values, 0, doubled, 1, values.length);
                doubled[0] = values[0];
                values = doubled;
            }
        } else if (inst.op() == Op.ADD || inst.op() == Op.SUB) {
            loadAheadOfIncrement(inst, block);
        }
        MachineInst insn = new MachineInst(
                        MachineInst.Kind.INST, 0, hasResult ? inst.type().size() : 0)
                .before(block.exit);
        insn.inst = inst;
        insn.type = inst.type();
        insn.line = inst.line();
        OperandStack.Tree tree = arrange(values, insn);
        attachCatches(insn, block);
        if (hasResult) {
            keep(inst, tree, block);
        } else if (inst.op() == Op.PUT_FIELD || inst.op() == Op.ARRAY_STORE) {
            offerAssigned(values[values.length - 1], tree, block);
        }
    }

    /** In {@code a[i++]} the old value is loaded first, so that the new one can take its slot. */
    private void loadAheadOfIncrement(Inst sum, MachineBlock block) {
        UseInfo old = sum.operand(1) instanceof Literal ? usesOf(sum.operand(0)) : null;
        if (old == null || old.usesLeft < 2 || sum.variable() == null || sum.variable() != old.register.variable) {
            return;
        }
        for (int ahead = 1; ahead < LOOKAHEAD && index + ahead <= block.body.size(); ahead++) {
            boolean isExit = index + ahead == block.body.size();
            Value[] used =
                    isExit ? block.exitOperands : block.body.get(index + ahead).operands();
            if (Arrays.asList(used).contains(sum.operand(0))) {
                if (old.waiting != null) {
                    old.waiting.consumer = -1;
                }
                MachineInst marker = marker(block);
                operands.offer(old, new OperandStack.Tree(marker, time), marker, time + ahead, 2);
                return;
            }
        }
    }

    /** In {@code f(a, x.y = b)} the assignment is the expression for {@code b}, and other operands go under it. */
    private void offerAssigned(Value assigned, OperandStack.Tree assignment, MachineBlock block) {
        UseInfo uses = usesOf(assigned);
        if (uses != null
                && uses.count == 2
                && uses.usesLeft == 1
                && uses.moves == 0
                && uses.lastBlock == block.index
                && uses.made >= assignment.time) {
            operands.offer(uses, assignment, marker(block), uses.lastUse, uses.register.variable == null ? 2 : 1);
        }
    }

    private OperandStack.Tree arrange(Value[] values, MachineInst insn) {
        if (scratch.length < values.length) {
            scratch = new UseInfo[2 * values.length];
        }
        for (int i = 0; i < values.length; i++) {
            UseInfo uses = usesOf(values[i]);
            scratch[i] = uses;
            insn.pops += values[i].type().size();
            if (uses != null) {
                uses.usesLeft--;
            }
        }
        if (values.length != 2 || !operands.preferExchanged(scratch[0], scratch[1], time)) {
            return operands.arrange(values, scratch, insn, time);
        }
        MachineInst user = insn;
        if (insn.kind == MachineInst.Kind.BRANCH) {
            insn.condition = insn.condition.mirror();
        } else if (insn.inst == null || !insn.inst.isCommutative()) {
            if (insn.pops != 2) {
                return operands.arrange(values, scratch, insn, time);
            }
            user = new MachineInst(MachineInst.Kind.SWAP, 2, 2).before(insn);
        }
        UseInfo first = scratch[0];
        scratch[0] = scratch[1];
        scratch[1] = first;
        return operands.arrange(new Value[] {values[1], values[0]}, scratch, user, time);
    }

    private void attachCatches(MachineInst insn, MachineBlock block) {
        Block irBlock = insn.inst().block();
        if (irBlock.thrower() == insn.inst) {
            insn.edges = new MachineEdge[irBlock.catches().size()];
            for (int i = 0; i < insn.edges.length; i++) {
                insn.edges[i] = block.outgoing.get(nextCatch++);
                insn.edges[i].thrower = insn;
            }
        }
    }

    private void keep(Value value, OperandStack.Tree tree, MachineBlock block) {
        store(value, block);
        offer(value, tree, block);
    }

    private void store(Value value, MachineBlock block) {
        VirtualRegister register = Objects.requireNonNull(usesOf(value)).register;
        register.store = MachineInst.store(register).before(block.exit);
    }

    private void offer(Value value, OperandStack.Tree tree, MachineBlock block) {
        UseInfo uses = Objects.requireNonNull(usesOf(value));
        int consumer = uses.consumer(regions);
        if (consumer >= 0) {
            operands.offer(uses, tree, marker(block), consumer, uses.claim());
        }
    }

    private MachineInst marker(MachineBlock block) {
        MachineInst marker = MachineInst.marker().before(block.exit);
        markers.add(marker);
        return marker;
    }

    private void finish() {
        for (MachineInst marker : markers) {
            if (marker.kind == MachineInst.Kind.START) {
                marker.remove();
            }
        }
        MachineBlock entry = function.blocks.getFirst();
        for (int i = 0; i < function.registers.size() && !pinnedLiterals.isEmpty(); i++) {
            VirtualRegister register = function.registers.get(i);
            if (register.value instanceof Literal literal) {
                register.store = MachineInst.store(register).before(entry.first());
                MachineInst.push(literal.constant()).before(register.store);
            }
        }
    }

    /**
     * Null for a literal that is pushed where it is used. Under a lock HotSpot wants a handler even for an {@code ldc},
     * so a method with locks loads such literals once, at its start.
     */
    private @Nullable UseInfo usesOf(Value value) {
        if (!(value instanceof Literal literal)) {
            return Objects.requireNonNull(useInfos[value.id()], "a value is used where it is not defined");
        }
        if (!function.ir.hasMonitors() || !Immediates.needsPool(literal.constant())) {
            return null;
        }
        UseInfo uses = pinnedLiterals.get(literal.constant());
        if (uses == null) {
            uses = new UseInfo(function.addRegister(literal, literal.type(), null, function.blocks.getFirst()), 0);
            pinnedLiterals.put(literal.constant(), uses);
        }
        return uses;
    }
}
