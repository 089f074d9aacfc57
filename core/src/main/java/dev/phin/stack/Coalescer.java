package dev.phin.stack;

import dev.phin.ir.Demands;
import dev.phin.ir.Literal;
import dev.phin.ir.Type;
import dev.phin.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Groups locals into webs, so that moves vanish. */
final class Coalescer {
    private final Method method;
    private final LiveRanges liveRanges;
    private final List<Local> phis = new ArrayList<>();

    private Coalescer(Method method, LiveRanges liveRanges) {
        this.method = method;
        this.liveRanges = liveRanges;
    }

    static void coalesce(Method method, LiveRanges liveRanges) {
        new Coalescer(method, liveRanges).run();
    }

    private void run() {
        for (Local local : method.locals) {
            if (local.needsSlot() && !local.isParameter) {
                local.web = new Web(local);
            } else if (local.isParameter) {
                local.web().ranges.addAll(local.ranges);
            }
            if (local.isPhi()) {
                phis.add(local);
            }
        }
        joinMoves(true);
        joinVariables();
        if (!phis.isEmpty()) {
            EarlyStores earlyStores = new EarlyStores(method, liveRanges);
            earlyStores.place(phis, true);
            joinMoves(false);
            earlyStores.place(phis, false);
            earlyStores.settleHandlers(phis);
        }
        if (method.staysReadable()) {
            joinNames();
        }
    }

    /** A debugger looks for a variable in one slot. */
    private void joinNames() {
        Map<Variable, Local> first = new HashMap<>();
        for (Local local : method.locals) {
            Variable variable = local.variable;
            if (local.web != null && variable != null && variable.name() != null && !variable.isParameter()) {
                Local other = first.putIfAbsent(variable, local);
                if (other != null
                        && (local.type.isPrimitive() || !method.function.owner().isInferred())) {
                    join(other.web(), local.web());
                }
            }
        }
    }

    private void joinMoves(boolean withinVariable) {
        for (Local phi : phis) {
            for (Move move : phi.moves) {
                Local source = move.source;
                if (source != null && (!withinVariable || source.variable == phi.variable || source.variable == null)) {
                    join(phi.web(), source.web());
                }
            }
        }
    }

    /** An increment needs its operand's slot to become one instruction, and a parameter's values belong in its slot. */
    private void joinVariables() {
        for (Local local : method.locals) {
            Step store = local.store;
            if (store == null || local.web == null) {
                continue;
            }
            Step operand = store.previous.previous.previous;
            if (Peephole.isIncrement(operand) && operand.local().variable == local.variable) {
                join(local.web(), operand.local().web());
            }
        }
        for (Local local : method.locals) {
            Variable variable = local.variable;
            if (local.web != null && !local.isParameter && variable != null && variable.isParameter()) {
                for (Local parameter : method.parameters()) {
                    // The old verifier loads two classes that meet in a slot, and shared returns make new meetings.
                    if (parameter.variable == variable
                            && (!method.function.owner().isInferred() || parameter.type.equals(local.type))) {
                        join(parameter.web(), local.web());
                    }
                }
            }
        }
    }

    private void join(Web a, Web b) {
        if (a == b || (a.parameter != null && b.parameter != null) || a.size() != b.size()) {
            return;
        }
        boolean keepsA = a.parameter != null || (b.parameter == null && a.members.size() >= b.members.size());
        Web kept = keepsA ? a : b;
        Web joining = keepsA ? b : a;
        if (!kept.ranges.overlaps(joining.ranges) && (kept.reservedAs == null || belongsTo(kept, joining))) {
            for (Local member : joining.members) {
                kept.add(member);
            }
        }
    }

    /** Are these values of the parameter's own variable, and usable under its declared type? */
    private boolean belongsTo(Web reserved, Web web) {
        Variable own = Objects.requireNonNull(reserved.parameter).variable;
        Type declared = Objects.requireNonNull(reserved.reservedAs);
        for (Local member : web.members) {
            boolean isOwn = member.variable == own || (member.variable == null && own != null && own.isReassigned());
            boolean isUsable = (member.value == null || member.value instanceof Literal)
                    ? member.type.equals(declared)
                    : Demands.areMetBy(member.value, declared);
            if (!isOwn || !isUsable || !member.type.verifiesAs(declared, method.hierarchy)) {
                return false;
            }
        }
        return true;
    }
}
