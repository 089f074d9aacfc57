package dev.phin.codegen.tables;

import dev.phin.analysis.Loops;
import dev.phin.codegen.mir.MachineBlock;
import dev.phin.codegen.mir.MachineEdge;
import dev.phin.codegen.mir.MachineFunction;
import dev.phin.codegen.mir.MachineInst;
import dev.phin.codegen.mir.VirtualRegister;
import dev.phin.ir.Block;
import dev.phin.ir.Inst;
import dev.phin.ir.Variable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds where each slot holds which named variable.
 *
 * <p>A slot has its name from a store on, as long as all paths agree on it. Stores move and vanish, so a variable that
 * is reassigned is named only on the lines where the input has in it the very value that the slot holds.
 */
public final class VariableTable {
    /** An entry of the local variable table. */
    public record Scope(Variable variable, int slot, int start, int end) {}

    /** The table holds no more. The last are dropped, so the parameters stay. */
    private static final int MAX_ENTRIES = 65_535;

    /** Frameworks expect the parameters first. The rest deflate best by slot. */
    private static final Comparator<Scope> ORDER = new Comparator<>() {
        @Override
        public int compare(Scope a, Scope b) {
            int parametersFirst = Boolean.compare(a.start() > 0, b.start() > 0);
            return parametersFirst != 0 ? parametersFirst : Integer.compare(a.slot(), b.slot());
        }
    };

    private final MachineFunction function;
    private final List<MachineInst> insns;
    private final List<Scope> scopes = new ArrayList<>();

    /** By slot: the register that it holds, if that has a name. */
    private final @Nullable VirtualRegister[] held;

    /** By slot: the name of its open entry, and where that starts. */
    private final @Nullable Variable[] names;

    private final int[] starts;

    /** By the index of a target: the registers that the jumps to it so far agree on. */
    private final @Nullable VirtualRegister[][] arriving;

    /** By slot: the instructions that may store another value than it holds by then. */
    private final BitSet[] foreignStores;

    /** By instruction: for the target of a jump back, the last instruction from which that can be reached within the loop. */
    private final int[] loopEnds;

    /** That of the first variable with one. Those of inlined code have another. */
    private Variable.@Nullable History history;

    /** By a slot of the input: ours that have held its variable. */
    private final Map<Integer, BitSet> holders = new HashMap<>();

    /** The slots that have changed since the last check, and those whose names the history cannot vouch for. */
    private final BitSet unchecked = new BitSet();

    private final BitSet alwaysChecked = new BitSet();
    private int checkedLine = Inst.NO_LINE;

    /** The first instruction of the current block, until one with a line has been checked; then -1. */
    private int uncheckedFrom;

    private @Nullable Boolean isReducible;

    private VariableTable(MachineFunction function, List<MachineInst> insns) {
        this.function = function;
        this.insns = insns;
        held = new VirtualRegister[function.slots];
        names = new Variable[function.slots];
        starts = new int[function.slots];
        foreignStores = new BitSet[function.slots];
        loopEnds = new int[insns.size()];
        arriving = new VirtualRegister[insns.size()][];
    }

    public static List<Scope> build(MachineFunction function, List<MachineInst> insns) {
        for (VirtualRegister register : function.registers) {
            if (register.web != null && register.variable != null && isRecorded(register.variable)) {
                return new VariableTable(function, insns).walk();
            }
        }
        return List.of();
    }

    private static boolean isRecorded(Variable variable) {
        return variable.name() != null || variable.annotations() != null;
    }

    private List<Scope> walk() {
        for (VirtualRegister parameter : function.parameters()) {
            // No framework reads a helper's parameters, so a name that could mislead is left out there.
            boolean isWanted = function.ir.origin() == null || nameOf(parameter) != null;
            if (isWanted && parameter.variable != null && isRecorded(parameter.variable)) {
                names[parameter.slot()] = parameter.variable;
                hold(parameter.slot(), parameter);
            }
        }
        findForeignStores();
        findLoopEnds();
        boolean fallsIn = true;
        for (MachineInst insn : insns) {
            if (insn.index == 1) {
                dropMisleadingParameters();
            }
            if (insn.block != null && (insn.index > 0 || insn.block.isTarget)) {
                enter(insn.block, insn, fallsIn);
            }
            if (history != null) {
                check(insn, history);
            }
            visit(insn);
            fallsIn = insn.fallsThrough();
        }
        for (int slot = 0; slot < names.length; slot++) {
            rename(slot, null, insns.size());
        }
        scopes.sort(ORDER);
        return function.forSize ? onlyParameters() : scopes.subList(0, Math.min(scopes.size(), MAX_ENTRIES));
    }

    /** Frameworks still find their names at the start. */
    private void dropMisleadingParameters() {
        for (VirtualRegister parameter : function.parameters()) {
            if (held[parameter.slot()] == null) {
                rename(parameter.slot(), null, 1);
            }
        }
    }

    private void findForeignStores() {
        @Nullable Variable[] owners = names.clone();
        for (int slot = 0; slot < foreignStores.length; slot++) {
            foreignStores[slot] = new BitSet();
        }
        for (MachineInst insn : insns) {
            if (insn.kind != MachineInst.Kind.STORE && insn.kind != MachineInst.Kind.INCREMENT) {
                continue;
            }
            Variable variable = nameOf(insn.register);
            for (int slot = insn.slot; slot < insn.slot + insn.type.size(); slot++) {
                if (variable == null || owners[slot] != variable || variable.history() != null || slot > insn.slot) {
                    owners[slot] = null;
                    foreignStores[slot].set(insn.index);
                }
            }
        }
    }

    private void findLoopEnds() {
        for (MachineInst insn : insns) {
            for (MachineEdge edge : insn.edges) {
                if (edge.to.index <= insn.index) {
                    loopEnds[edge.to.index] = insn.index;
                }
            }
        }
        // A loop that starts inside another and ends behind it extends that one.
        for (int head = loopEnds.length - 1; head >= 0; head--) {
            for (int inner = head + 1; inner <= loopEnds[head]; inner = Math.max(inner, loopEnds[inner]) + 1) {
                loopEnds[head] = Math.max(loopEnds[head], loopEnds[inner]);
            }
        }
    }

    private boolean isOverwrittenInLoop(int slot, int head) {
        int store = foreignStores[slot].nextSetBit(head);
        return store >= 0 && store <= loopEnds[head];
    }

    /** The name under which a register may be shown, if any. */
    private static @Nullable Variable nameOf(@Nullable VirtualRegister register) {
        Variable variable = register == null ? null : register.variable;
        if (register == null || variable == null || !isRecorded(variable)) {
            return null;
        }
        boolean misleads = register.isAliased && (!variable.isParameter() || variable.isReassigned());
        String descriptor = variable.descriptor();
        boolean isWide = descriptor.equals("J") || descriptor.equals("D");
        return misleads || (isWide && register.type.size() != 2) ? null : variable;
    }

    private void hold(int slot, @Nullable VirtualRegister register) {
        Variable name = nameOf(register);
        held[slot] = name == null ? null : register;
        unchecked.set(slot);
        if (name != null && name.history() != null) {
            history = history == null ? name.history() : history;
            boolean isPlain = name.history().equals(history) && !name.isParameter();
            (isPlain ? holders.computeIfAbsent(name.slot(), _ -> new BitSet()) : alwaysChecked).set(slot);
        }
    }

    /** Does it make no difference to a debugger which of them a slot holds? */
    private static boolean agree(@Nullable VirtualRegister a, @Nullable VirtualRegister b) {
        return a != null
                && b != null
                && a.variable != null
                && a.variable == b.variable
                && (a.variable.history() == null || a.original == b.original);
    }

    private void enter(MachineBlock block, MachineInst first, boolean fallsIn) {
        @Nullable VirtualRegister[] agreed = arriving[first.index];
        boolean loops = block.isLoopHeader();
        for (int slot = 0; slot < held.length; slot++) {
            VirtualRegister register = fallsIn || agreed == null ? held[slot] : agreed[slot];
            boolean stays = register != null
                    && (agreed == null ? fallsIn : agree(agreed[slot], register))
                    && (!loops || (!isOverwrittenInLoop(slot, first.index) && loopsHaveOneEntry()));
            held[slot] = stays ? register : null;
        }
        for (VirtualRegister register : block.liveIn) {
            int slot = register.slot();
            if (block.loadedSlots == null || block.loadedSlots.get(slot)) {
                Arrays.fill(held, slot, slot + register.type.size(), null);
                hold(slot, register);
            }
        }
        for (int slot = 0; slot < held.length; slot++) {
            Variable name = nameOf(held[slot]);

            rename(slot, name, first.index);
        }
        uncheckedFrom = first.index;
        unchecked.set(0, held.length);
    }

    /** Where a debugger can stop, ends each name that is not the input's for the value, and resumes those that are. */
    private void check(MachineInst insn, Variable.History main) {
        boolean isCall = insn.kind == MachineInst.Kind.INST && insn.inst().op().isCall();
        if (!isCall && !insn.startsLine && (uncheckedFrom < 0 || insn.line == Inst.NO_LINE)) {
            return;
        }
        markChanging(main.changingSlots(checkedLine, insn.line));
        for (int slot = unchecked.nextSetBit(0); slot >= 0; slot = unchecked.nextSetBit(slot + 1)) {
            VirtualRegister register = held[slot];
            Variable name = register == null ? null : register.variable;
            Variable.History history = name == null ? null : name.history();
            if (register == null || name == null || history == null) {
                continue;
            }
            if (register.original == null || !history.holds(name, register.original, insn.line, isCall)) {
                rename(slot, null, uncheckedFrom >= 0 && starts[slot] == uncheckedFrom ? uncheckedFrom : insn.index);
            } else if (names[slot] != name) {
                rename(slot, name, insn.index);
            }
        }
        uncheckedFrom = -1;
        unchecked.clear();
        checkedLine = insn.line;
    }

    private void markChanging(@Nullable BitSet inputSlots) {
        if (inputSlots == null) {
            unchecked.set(0, held.length);
            return;
        }
        unchecked.or(alwaysChecked);
        for (int slot = inputSlots.nextSetBit(0); slot >= 0; slot = inputSlots.nextSetBit(slot + 1)) {
            BitSet ours = holders.get(slot);
            if (ours != null) {
                unchecked.or(ours);
            }
        }
    }

    /** Otherwise a jump back may come from code that never had the name. */
    private boolean loopsHaveOneEntry() {
        if (isReducible == null) {
            Loops loops = new Loops(function.ir);
            isReducible = true;
            for (Block header : loops.headers()) {
                isReducible &= !loops.isIrreducible(header);
            }
        }
        return isReducible;
    }

    private void visit(MachineInst insn) {
        int slot = insn.slot;
        if (insn.kind == MachineInst.Kind.STORE || insn.kind == MachineInst.Kind.INCREMENT) {
            // A slot that lowering clears has no name, since the input may have stored something else than null.
            hold(slot, insn.register);
            Variable name = nameOf(insn.register);
            if (name != names[slot]) {
                rename(slot, null, insn.index);
                rename(slot, name, insn.index + 1);
            }
            if (insn.type.size() == 2) {
                overwrite(slot + 1, insn);
            }
            if (slot > 0 && isWide(nameOf(held[slot - 1]))) {
                overwrite(slot - 1, insn);
            }
        }
        for (MachineEdge edge : insn.edges) {
            arrive(edge.to.index);
        }
    }

    private void overwrite(int slot, MachineInst insn) {
        held[slot] = null;
        rename(slot, null, insn.index);
    }

    private static boolean isWide(@Nullable Variable variable) {
        return variable != null
                && (variable.descriptor().equals("J") || variable.descriptor().equals("D"));
    }

    private void arrive(int target) {
        @Nullable VirtualRegister[] agreed = arriving[target];
        if (agreed == null) {
            arriving[target] = held.clone();
            return;
        }
        for (int slot = 0; slot < agreed.length; slot++) {
            agreed[slot] = agree(agreed[slot], held[slot]) ? held[slot] : null;
        }
    }

    private void rename(int slot, @Nullable Variable name, int index) {
        Variable old = names[slot];
        if (old != name) {
            // Whatever happens to a parameter, its name has to cover the first instruction.
            int end = Math.max(index - (isLoadedAt(index, slot) ? 1 : 0), starts[slot] == 0 ? 1 : 0);
            if (old != null && end > starts[slot]) {
                scopes.add(new Scope(old, slot, starts[slot], end));
            }
            names[slot] = name;
            // A register that covered the first instruction would be taken for a parameter.
            starts[slot] = index == 0 && (old != null || name == null || !name.isParameter()) ? 1 : index;
        }
    }

    /** HotSpot takes a scope to include its end when it words a {@code NullPointerException}. */
    private boolean isLoadedAt(int index, int slot) {
        return index < insns.size() && insns.get(index).kind == MachineInst.Kind.LOAD && insns.get(index).slot == slot;
    }

    /** Some frameworks count the entries from {@code this}, so it stays if any parameter does. */
    private List<Scope> onlyParameters() {
        int count = 0;
        while (count < scopes.size() && scopes.get(count).start() == 0) {
            count++;
        }
        boolean onlyThis = count == 1 && scopes.getFirst().slot() == 0 && !function.ir.isStatic();
        return onlyThis || function.ir.origin() != null ? List.of() : scopes.subList(0, count);
    }
}
