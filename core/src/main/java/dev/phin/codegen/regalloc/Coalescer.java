package dev.phin.codegen.regalloc;

import dev.phin.codegen.mir.MachineFunction;
import dev.phin.codegen.mir.MachineInst;
import dev.phin.codegen.mir.Move;
import dev.phin.codegen.mir.VirtualRegister;
import dev.phin.codegen.mir.Web;
import dev.phin.codegen.stackify.Peephole;
import dev.phin.ir.Demands;
import dev.phin.ir.Literal;
import dev.phin.ir.Type;
import dev.phin.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Groups registers into webs, so that moves vanish. */
public final class Coalescer {
    private final MachineFunction function;
    private final LiveIntervals liveRanges;
    private final List<VirtualRegister> phis = new ArrayList<>();

    private Coalescer(MachineFunction function, LiveIntervals liveRanges) {
        this.function = function;
        this.liveRanges = liveRanges;
    }

    public static void coalesce(MachineFunction function, LiveIntervals liveRanges) {
        new Coalescer(function, liveRanges).run();
    }

    private void run() {
        for (VirtualRegister register : function.registers) {
            if (register.needsSlot() && !register.isParameter) {
                register.web = new Web(register);
            } else if (register.isParameter) {
                register.web().ranges.addAll(register.ranges);
            }
            if (register.isPhi()) {
                phis.add(register);
            }
        }
        joinMoves(true);
        joinVariables();
        if (!phis.isEmpty()) {
            CopyPlacement earlyStores = new CopyPlacement(function, liveRanges);
            earlyStores.place(phis, true);
            joinMoves(false);
            earlyStores.place(phis, false);
            earlyStores.settleHandlers(phis);
        }
        if (function.staysReadable()) {
            joinNames();
        }
    }

    /** A debugger looks for a variable in one slot. */
    private void joinNames() {
        Map<Variable, VirtualRegister> first = new HashMap<>();
        for (VirtualRegister register : function.registers) {
            Variable variable = register.variable;
            if (register.web != null && variable != null && variable.name() != null && !variable.isParameter()) {
                VirtualRegister other = first.putIfAbsent(variable, register);
                if (other != null
                        && (register.type.isPrimitive() || !function.ir.owner().isInferred())) {
                    join(other.web(), register.web());
                }
            }
        }
    }

    private void joinMoves(boolean withinVariable) {
        for (VirtualRegister phi : phis) {
            for (Move move : phi.moves) {
                VirtualRegister source = move.source;
                if (source != null && (!withinVariable || source.variable == phi.variable || source.variable == null)) {
                    join(phi.web(), source.web());
                }
            }
        }
    }

    /** An increment needs its operand's slot to become one instruction, and a parameter's values belong in its slot. */
    private void joinVariables() {
        for (VirtualRegister register : function.registers) {
            MachineInst store = register.store;
            if (store == null || register.web == null) {
                continue;
            }
            MachineInst operand = store.previous.previous.previous;
            if (Peephole.isIncrement(operand) && operand.register().variable == register.variable) {
                join(register.web(), operand.register().web());
            }
        }
        for (VirtualRegister register : function.registers) {
            Variable variable = register.variable;
            if (register.web != null && !register.isParameter && variable != null && variable.isParameter()) {
                for (VirtualRegister parameter : function.parameters()) {
                    // The old verifier loads two classes that meet in a slot, and shared returns make new meetings.
                    if (parameter.variable == variable
                            && (!function.ir.owner().isInferred() || parameter.type.equals(register.type))) {
                        join(parameter.web(), register.web());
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
            for (VirtualRegister member : joining.members) {
                kept.add(member);
            }
        }
    }

    /** Are these values of the parameter's own variable, and usable under its declared type? */
    private boolean belongsTo(Web reserved, Web web) {
        Variable own = Objects.requireNonNull(reserved.parameter).variable;
        Type declared = Objects.requireNonNull(reserved.reservedAs);
        for (VirtualRegister member : web.members) {
            boolean isOwn = member.variable == own || (member.variable == null && own != null && own.isReassigned());
            boolean isUsable = (member.value == null || member.value instanceof Literal)
                    ? member.type.equals(declared)
                    : Demands.areMetBy(member.value, declared);
            if (!isOwn || !isUsable || !member.type.verifiesAs(declared, function.hierarchy)) {
                return false;
            }
        }
        return true;
    }
}
