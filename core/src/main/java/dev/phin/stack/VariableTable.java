package dev.phin.stack;

import dev.phin.analysis.Loops;
import dev.phin.ir.Block;
import dev.phin.ir.Variable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds where each slot holds which named variable.
 *
 * <p>A slot has its name wherever its value is live. It keeps the name afterwards only if every assignment of the
 * variable still stores to it, so that a debugger never shows an outdated value.
 */
final class VariableTable {
    /** The table holds no more. Those that start last are dropped, so the parameters stay. */
    private static final int MAX_ENTRIES = 65_535;

    private static final Comparator<StackCode.Scope> BY_START = new Comparator<>() {
        @Override
        public int compare(StackCode.Scope a, StackCode.Scope b) {
            return a.start() != b.start() ? Integer.compare(a.start(), b.start()) : Integer.compare(a.slot(), b.slot());
        }
    };

    private final Method method;
    private final List<Step> steps;
    private final List<StackCode.Scope> scopes = new ArrayList<>();
    private final @Nullable Variable[] names;
    private final int[] starts;

    /** By slot: the step from which its name may be outdated, or 0. */
    private final int[] staleFrom;

    /** By the index of a target: the names that the jumps to it so far agree on. */
    private final @Nullable Variable[][] arriving;

    /** By variable: the slot of its first store, and how many stores it has there. */
    private final IdentityHashMap<Variable, int[]> stores = new IdentityHashMap<>(8);

    /** By slot: the last step that stores anything but its one variable, or -1. */
    private final int[] lastForeignStore;

    private @Nullable Boolean isReducible;

    private VariableTable(Method method, List<Step> steps) {
        this.method = method;
        this.steps = steps;
        names = new Variable[method.slots];
        starts = new int[method.slots];
        staleFrom = new int[method.slots];
        lastForeignStore = new int[method.slots];
        arriving = new Variable[method.chunks.size() > 1 ? steps.size() : 0][];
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
            }
        }
        countStores();
        for (Local parameter : method.parameters()) {
            if (nameOf(parameter) == null || (parameter.loads == 0 && !isFaithful(parameter.variable))) {
                staleFrom[parameter.slot()] = 1; // frameworks still find the name at the start
            }
        }
        boolean fallsIn = true;
        for (Step step : steps) {
            if (step.chunk != null && (step.index > 0 || step.chunk.isTarget)) {
                enter(step.chunk, step, fallsIn);
            }
            visit(step);
            fallsIn = step.fallsThrough();
        }
        for (int slot = 0; slot < names.length; slot++) {
            rename(slot, null, steps.size());
        }
        scopes.sort(BY_START);
        return method.forSize ? onlyParameters() : scopes.subList(0, Math.min(scopes.size(), MAX_ENTRIES));
    }

    private void countStores() {
        @Nullable Variable[] owners = names.clone();
        Arrays.fill(lastForeignStore, -1);
        for (Step step : steps) {
            if (step.kind != Step.Kind.STORE && step.kind != Step.Kind.INCREMENT) {
                continue;
            }
            Variable variable = step.local == null ? null : nameOf(step.local);
            if (variable != null) {
                stores.putIfAbsent(variable, new int[] {step.slot, 0});
                int[] count = Objects.requireNonNull(stores.get(variable));
                count[1] += count[0] == step.slot ? 1 : 0;
            }
            for (int slot = step.slot; slot < step.slot + step.type.size(); slot++) {
                if (owners[slot] != variable || variable == null || slot > step.slot) {
                    owners[slot] = null;
                    lastForeignStore[slot] = step.index;
                }
            }
        }
    }

    private boolean isFaithful(@Nullable Variable variable) {
        if (variable == null || !variable.isReassigned()) {
            return true;
        }
        int[] count = stores.get(variable);
        return count != null && count[1] >= variable.stores();
    }

    /** The name under which a local may be shown, if any. */
    private static @Nullable Variable nameOf(Local local) {
        Variable variable = local.variable;
        if (variable == null || !isRecorded(variable)) {
            return null;
        }
        boolean isConstantParameter = variable.isParameter() && !variable.isReassigned();
        boolean misleads = local.value != null && local.value.isAliased() && !isConstantParameter;
        String descriptor = variable.descriptor();
        boolean isWide = descriptor.equals("J") || descriptor.equals("D");
        return misleads || (isWide && local.type.size() != 2) ? null : variable;
    }

    private void enter(Chunk chunk, Step first, boolean fallsIn) {
        @Nullable Variable[] agreed = arriving[first.index];
        @Nullable Variable[] now = new Variable[names.length];
        boolean loops = chunk.isLoopHeader();
        for (int slot = 0; slot < now.length; slot++) {
            Variable name = names[slot];
            boolean stays = (agreed == null ? fallsIn : agreed[slot] == name)
                    && staleFrom[slot] == 0
                    && isFaithful(name)
                    && (!loops || (name != null && lastForeignStore[slot] < first.index && loopsHaveOneEntry()));
            now[slot] = stays ? name : null;
        }
        for (Local local : chunk.liveIn) {
            int slot = local.slot();
            Arrays.fill(now, slot, slot + local.type.size(), null);
            now[slot] = nameOf(local);
        }
        for (int slot = 0; slot < now.length; slot++) {
            // HotSpot takes a scope to include its end when it words a NullPointerException.
            boolean misnames = first.kind == Step.Kind.LOAD && first.slot == slot && now[slot] != names[slot];
            if (misnames && staleFrom[slot] == 0 && first.index > 1) {
                staleFrom[slot] = first.index - 1;
            }
            rename(slot, now[slot], first.index);
        }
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
            Variable old = names[slot];
            // A slot that lowering clears has no name, since the input may have stored something else than null.
            Variable name = step.local == null ? null : nameOf(step.local);
            if (name != old) {
                rename(slot, null, step.index);
                rename(slot, name, step.index + 1);
            }
            staleFrom[slot] = 0;
            if (step.type.size() == 2) {
                rename(slot + 1, null, step.index);
            }
            if (slot > 0 && isWide(names[slot - 1])) {
                rename(slot - 1, null, step.index);
            }
        } else if (step.kind == Step.Kind.LOAD && step.position < 0 && method.chunks.size() == 1) {
            staleFrom[slot] = isFaithful(names[slot]) ? staleFrom[slot] : step.index + 1; // until the next load
        } else if (step.kind == Step.Kind.LOAD
                && step.position >= 0
                && staleFrom[slot] == 0
                && !step.local().ranges.covers(step.position)
                && !isFaithful(names[slot])) {
            staleFrom[slot] = step.index + 1;
        }
        for (Link link : step.links) {
            arrive(link.to.index);
        }
    }

    private static boolean isWide(@Nullable Variable variable) {
        return variable != null
                && (variable.descriptor().equals("J") || variable.descriptor().equals("D"));
    }

    private void arrive(int target) {
        @Nullable Variable[] agreed = arriving[target];
        if (agreed == null) {
            arriving[target] = names.clone();
            return;
        }
        for (int slot = 0; slot < agreed.length; slot++) {
            agreed[slot] = agreed[slot] == names[slot] ? names[slot] : null;
        }
    }

    private void rename(int slot, @Nullable Variable name, int index) {
        Variable old = names[slot];
        if (old != name) {
            // Whatever happens to a parameter, its name has to cover the first instruction.
            int end =
                    Math.max(staleFrom[slot] > 0 ? Math.min(staleFrom[slot], index) : index, starts[slot] == 0 ? 1 : 0);
            if (old != null && end > starts[slot]) {
                scopes.add(new StackCode.Scope(old, slot, starts[slot], end));
            }
            names[slot] = name;
            // A local that covered the first instruction would be taken for a parameter.
            starts[slot] = index == 0 && name != null && !name.isParameter() ? 1 : index;
        }
        staleFrom[slot] = 0;
    }

    /** Some frameworks count the entries from {@code this}, so it stays if any parameter does. */
    private List<StackCode.Scope> onlyParameters() {
        int count = 0;
        while (count < scopes.size() && scopes.get(count).start() == 0) {
            count++;
        }
        boolean onlyThis = count == 1 && scopes.get(0).slot() == 0 && !method.function.isStatic();
        return onlyThis || method.function.origin() != null ? List.of() : scopes.subList(0, count);
    }
}
