package dev.phin.stack;

import dev.phin.analysis.Loops;
import dev.phin.ir.Block;
import dev.phin.ir.Inst;
import dev.phin.ir.Variable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds where each slot holds which named variable.
 *
 * <p>A slot has its name from a store on, as long as all paths agree on it. Stores move and vanish, so a variable that
 * is reassigned is named only on the lines where the input has in it the very value that the slot holds.
 */
final class VariableTable {
    /** The table holds no more. The last are dropped, so the parameters stay. */
    private static final int MAX_ENTRIES = 65_535;

    /** Frameworks expect the parameters first. The rest deflate best by slot. */
    private static final Comparator<StackCode.Scope> ORDER = new Comparator<>() {
        @Override
        public int compare(StackCode.Scope a, StackCode.Scope b) {
            int parametersFirst = Boolean.compare(a.start() > 0, b.start() > 0);
            return parametersFirst != 0 ? parametersFirst : Integer.compare(a.slot(), b.slot());
        }
    };

    private final Method method;
    private final List<Step> steps;
    private final List<StackCode.Scope> scopes = new ArrayList<>();

    /** By slot: the local that it holds, if that has a name. */
    private final @Nullable Local[] held;

    /** By slot: the name of its open entry, and where that starts. */
    private final @Nullable Variable[] names;

    private final int[] starts;

    /** By the index of a target: the locals that the jumps to it so far agree on. */
    private final @Nullable Local[][] arriving;

    /** By slot: the steps that may store another value than it holds by then. */
    private final BitSet[] foreignStores;

    /** By step: for the target of a jump back, the last step from which that can be reached within the loop. */
    private final int[] loopEnds;

    private boolean hasHistory;

    /** The first step of the current chunk, until one with a line has been checked; then -1. */
    private int uncheckedFrom;

    private @Nullable Boolean isReducible;

    private VariableTable(Method method, List<Step> steps) {
        this.method = method;
        this.steps = steps;
        held = new Local[method.slots];
        names = new Variable[method.slots];
        starts = new int[method.slots];
        foreignStores = new BitSet[method.slots];
        loopEnds = new int[steps.size()];
        arriving = new Local[steps.size()][];
    }

    static List<StackCode.Scope> build(Method method, List<Step> steps) {
        for (Local local : method.locals) {
            if (local.web != null && local.variable != null && isRecorded(local.variable)) {
                return new VariableTable(method, steps).walk();
            }
        }
        return List.of();
    }

    private static boolean isRecorded(Variable variable) {
        return variable.name() != null || variable.annotations() != null;
    }

    private List<StackCode.Scope> walk() {
        for (Local parameter : method.parameters()) {
            // No framework reads a helper's parameters, so a name that could mislead is left out there.
            boolean isWanted = method.function.origin() == null || nameOf(parameter) != null;
            if (isWanted && parameter.variable != null && isRecorded(parameter.variable)) {
                names[parameter.slot()] = parameter.variable;
                hold(parameter.slot(), parameter);
            }
        }
        findForeignStores();
        findLoopEnds();
        boolean fallsIn = true;
        for (Step step : steps) {
            if (step.index == 1) {
                dropMisleadingParameters();
            }
            if (step.chunk != null && (step.index > 0 || step.chunk.isTarget)) {
                enter(step.chunk, step, fallsIn);
            }
            if (hasHistory) {
                check(step);
            }
            visit(step);
            fallsIn = step.fallsThrough();
        }
        for (int slot = 0; slot < names.length; slot++) {
            rename(slot, null, steps.size());
        }
        scopes.sort(ORDER);
        return method.forSize ? onlyParameters() : scopes.subList(0, Math.min(scopes.size(), MAX_ENTRIES));
    }

    /** Frameworks still find their names at the start. */
    private void dropMisleadingParameters() {
        for (Local parameter : method.parameters()) {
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
        for (Step step : steps) {
            if (step.kind != Step.Kind.STORE && step.kind != Step.Kind.INCREMENT) {
                continue;
            }
            Variable variable = nameOf(step.local);
            for (int slot = step.slot; slot < step.slot + step.type.size(); slot++) {
                if (variable == null || owners[slot] != variable || variable.history() != null || slot > step.slot) {
                    owners[slot] = null;
                    foreignStores[slot].set(step.index);
                }
            }
        }
    }

    private void findLoopEnds() {
        for (Step step : steps) {
            for (Link link : step.links) {
                if (link.to.index <= step.index) {
                    loopEnds[link.to.index] = step.index;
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

    /** The name under which a local may be shown, if any. */
    private static @Nullable Variable nameOf(@Nullable Local local) {
        Variable variable = local == null ? null : local.variable;
        if (local == null || variable == null || !isRecorded(variable)) {
            return null;
        }
        boolean misleads = local.isAliased && (!variable.isParameter() || variable.isReassigned());
        String descriptor = variable.descriptor();
        boolean isWide = descriptor.equals("J") || descriptor.equals("D");
        return misleads || (isWide && local.type.size() != 2) ? null : variable;
    }

    private void hold(int slot, @Nullable Local local) {
        Variable name = nameOf(local);
        held[slot] = name == null ? null : local;
        hasHistory |= name != null && name.history() != null;
    }

    /** Does it make no difference to a debugger which of them a slot holds? */
    private static boolean agree(@Nullable Local a, @Nullable Local b) {
        return a != null
                && b != null
                && a.variable != null
                && a.variable == b.variable
                && (a.variable.history() == null || a.original == b.original);
    }

    private void enter(Chunk chunk, Step first, boolean fallsIn) {
        @Nullable Local[] agreed = arriving[first.index];
        boolean loops = chunk.isLoopHeader();
        for (int slot = 0; slot < held.length; slot++) {
            Local local = fallsIn || agreed == null ? held[slot] : agreed[slot];
            boolean stays = local != null
                    && (agreed == null ? fallsIn : agree(agreed[slot], local))
                    && (!loops || (!isOverwrittenInLoop(slot, first.index) && loopsHaveOneEntry()));
            held[slot] = stays ? local : null;
        }
        for (Local local : chunk.liveIn) {
            int slot = local.slot();
            if (chunk.loadedSlots == null || chunk.loadedSlots.get(slot)) {
                Arrays.fill(held, slot, slot + local.type.size(), null);
                hold(slot, local);
            }
        }
        for (int slot = 0; slot < held.length; slot++) {
            Variable name = nameOf(held[slot]);

            rename(slot, name, first.index);
        }
        uncheckedFrom = first.index;
    }

    /** Where a debugger can stop, ends each name that is not the input's for the value, and resumes those that are. */
    private void check(Step step) {
        boolean isCall = step.kind == Step.Kind.INST && step.inst().op().isCall();
        if (!isCall && !step.startsLine && (uncheckedFrom < 0 || step.line == Inst.NO_LINE)) {
            return;
        }
        for (int slot = 0; slot < held.length; slot++) {
            Local local = held[slot];
            Variable name = local == null ? null : local.variable;
            Variable.History history = name == null ? null : name.history();
            if (local == null || name == null || history == null) {
                continue;
            }
            if (local.original == null || !history.holds(name, local.original, step.line, isCall)) {
                rename(slot, null, uncheckedFrom >= 0 && starts[slot] == uncheckedFrom ? uncheckedFrom : step.index);
            } else if (names[slot] != name) {
                rename(slot, name, step.index);
            }
        }
        uncheckedFrom = -1;
    }

    /** Otherwise a jump back may come from code that never had the name. */
    private boolean loopsHaveOneEntry() {
        if (isReducible == null) {
            Loops loops = new Loops(method.function);
            isReducible = true;
            for (Block header : loops.headers()) {
                isReducible &= !loops.isIrreducible(header);
            }
        }
        return isReducible;
    }

    private void visit(Step step) {
        int slot = step.slot;
        if (step.kind == Step.Kind.STORE || step.kind == Step.Kind.INCREMENT) {
            // A slot that lowering clears has no name, since the input may have stored something else than null.
            hold(slot, step.local);
            Variable name = nameOf(step.local);
            if (name != names[slot]) {
                rename(slot, null, step.index);
                rename(slot, name, step.index + 1);
            }
            if (step.type.size() == 2) {
                overwrite(slot + 1, step);
            }
            if (slot > 0 && isWide(nameOf(held[slot - 1]))) {
                overwrite(slot - 1, step);
            }
        }
        for (Link link : step.links) {
            arrive(link.to.index);
        }
    }

    private void overwrite(int slot, Step step) {
        held[slot] = null;
        rename(slot, null, step.index);
    }

    private static boolean isWide(@Nullable Variable variable) {
        return variable != null
                && (variable.descriptor().equals("J") || variable.descriptor().equals("D"));
    }

    private void arrive(int target) {
        @Nullable Local[] agreed = arriving[target];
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
                scopes.add(new StackCode.Scope(old, slot, starts[slot], end));
            }
            names[slot] = name;
            // A local that covered the first instruction would be taken for a parameter.
            starts[slot] = index == 0 && (old != null || name == null || !name.isParameter()) ? 1 : index;
        }
    }

    /** HotSpot takes a scope to include its end when it words a {@code NullPointerException}. */
    private boolean isLoadedAt(int index, int slot) {
        return index < steps.size() && steps.get(index).kind == Step.Kind.LOAD && steps.get(index).slot == slot;
    }

    /** Some frameworks count the entries from {@code this}, so it stays if any parameter does. */
    private List<StackCode.Scope> onlyParameters() {
        int count = 0;
        while (count < scopes.size() && scopes.get(count).start() == 0) {
            count++;
        }
        boolean onlyThis = count == 1 && scopes.getFirst().slot() == 0 && !method.function.isStatic();
        return onlyThis || method.function.origin() != null ? List.of() : scopes.subList(0, count);
    }
}
