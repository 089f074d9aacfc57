package dev.phin.codegen.regalloc;

import dev.phin.codegen.mir.LiveInterval;
import dev.phin.codegen.mir.MachineBlock;
import dev.phin.codegen.mir.MachineEdge;
import dev.phin.codegen.mir.MachineFunction;
import dev.phin.codegen.mir.MachineInst;
import dev.phin.codegen.mir.Move;
import dev.phin.codegen.mir.VirtualRegister;
import dev.phin.codegen.mir.Web;
import dev.phin.codegen.stackify.Peephole;
import dev.phin.ir.Inst;
import dev.phin.ir.Lifetimes;
import dev.phin.ir.Type;
import dev.phin.ir.Variable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives each web a slot. The first four take one byte less, and go to the busiest. */
public final class SlotAllocator {
    private static final int CHEAP = 4;
    private static final int NARROW = 256;
    private static final String PLATFORM = "java/";

    private static final Comparator<Web> BUSIEST_FIRST = new Comparator<>() {
        @Override
        public int compare(Web a, Web b) {
            return Integer.compare(b.weight * a.size(), a.weight * b.size());
        }
    };

    private static final class Slot {
        final LiveInterval taken = new LiveInterval();
        boolean isReserved;

        /** The scopes in the input of the named variables that it holds. */
        final LiveInterval scopes = new LiveInterval();

        /** The first position at which it holds a named value, and the last at which it holds any other. */
        int namedFrom = Integer.MAX_VALUE;

        int unnamedUntil;

        /** In a class without frames, the only kind of reference that it may ever hold. */
        @Nullable
        Object references;
    }

    private final MachineFunction function;
    private final List<Slot> slots = new ArrayList<>();

    /** By a slot of the input, the slot that one of its values got last. */
    private final Map<Integer, Integer> successors = new HashMap<>();

    private SlotAllocator(MachineFunction function) {
        this.function = function;
    }

    /** Puts the method's parameters where the caller does. */
    public static void placeParameters(MachineFunction function) {
        for (VirtualRegister parameter : function.parameters()) {
            Web web = new Web(parameter);
            web.parameter = parameter;
            web.slot = function.slots;
            if (function.reserves(parameter)) {
                Type type = parameter.type;
                web.reservedAs = type.isUninitialized() ? Type.reference(type.name()) : type;
            }
            boolean isKept = parameter.value != null
                    && Lifetimes.isKeptParameter(parameter.value)
                    && Lifetimes.isObservable(parameter.type);
            if (isKept && function.hasCalls && function.ir.origin() == null) {
                web.ranges.add(0, Integer.MAX_VALUE);
            }
            function.slots += web.size();
        }
    }

    public static void allocate(MachineFunction function) {
        new SlotAllocator(function).run();
    }

    /** Writes its slot into each instruction, and drops the releases of what has none. */
    public static void assign(MachineFunction function) {
        for (MachineBlock block : function.blocks) {
            for (MachineInst insn = block.first(); insn != block.head; insn = insn.next) {
                if (insn.register != null && insn.register.web == null) {
                    insn.remove();
                } else if (insn.register != null) {
                    insn.slot = insn.register.slot();
                }
            }
        }
    }

    private void run() {
        List<Web> webs = new ArrayList<>();
        for (VirtualRegister register : function.registers) {
            Web web = register.web;
            if (web == null) {
                continue;
            }
            if (register.isParameter) {
                take(web, web.slot);
            } else if (web.parameter == null && web.weight == 0) {
                webs.add(web);
                web.weight = 1;
                if (function.staysReadable()) {
                    noteScopes(web);
                }
            }
        }
        weigh();
        List<Web> busiest = new ArrayList<>(webs);
        busiest.sort(BUSIEST_FIRST);
        for (Web web : busiest) {
            place(web, CHEAP);
        }
        // The rest go in the order of their making, like a compiler's, which keeps frames short.
        for (Web web : webs.size() < NARROW / 2 ? webs : busiest) {
            if (web.slot < 0) {
                place(web, Integer.MAX_VALUE);
            }
        }
        function.slots = slots.size();
    }

    private void weigh() {
        for (MachineBlock block : function.blocks) {
            for (MachineInst insn = block.first(); insn != block.head; insn = insn.next) {
                if (insn.kind == MachineInst.Kind.LOAD || insn.kind == MachineInst.Kind.STORE) {
                    // An increment costs the same in any slot.
                    insn.register().web().weight += Peephole.isIncrement(insn) ? -1 : 1;
                }
            }
            for (MachineEdge edge : block.outgoing) {
                for (Move move : edge.moves) {
                    if (!move.isCoalesced()) {
                        move.target.web().weight++;
                    }
                }
            }
        }
    }

    private void place(Web web, int limit) {
        int preferred = preferred(web, limit);
        for (int slot = 0; preferred < 0 && slot < limit; slot++) {
            preferred = fits(web, slot) ? slot : -1;
        }
        if (preferred >= 0) {
            take(web, preferred);
        }
    }

    /** The slot of a web that it is copied from, or else the one where it overwrites what it did in the input. */
    private int preferred(Web web, int limit) {
        int bound = Math.min(limit, NARROW);
        for (VirtualRegister member : web.members) {
            for (Move move : member.moves) {
                int slot = move.source == null || move.isCoalesced() ? -1 : move.source.slot();
                if (slot >= 0 && slot < bound && fits(web, slot)) {
                    return slot;
                }
            }
        }
        Variable variable = web.members.getFirst().variable;
        Integer slot = variable == null ? null : successors.get(variable.slot());
        return slot != null && slot < bound && fits(web, slot) ? slot : -1;
    }

    private boolean fits(Web web, int first) {
        for (int index = first; index < first + web.size() && index < slots.size(); index++) {
            Slot slot = slots.get(index);
            if (slot.isReserved || slot.taken.overlaps(web.ranges) || hidesName(web, slot)) {
                return false;
            }
            Object references = slot.references == null ? null : references(web);
            if (references != null && !references.equals(slot.references)) {
                return false;
            }
        }
        return true;
    }

    /** Would one of them overwrite a variable that a debugger should still show? */
    private static boolean hidesName(Web web, Slot slot) {
        return web.scopes.count() == 0
                ? web.ranges.to(web.ranges.count() - 1) > slot.namedFrom
                : web.ranges.from(0) < slot.unnamedUntil || slot.scopes.overlaps(web.scopes);
    }

    private void noteScopes(Web web) {
        for (VirtualRegister member : web.members) {
            Variable variable = member.variable;
            if (variable != null && variable.scopeStart() < variable.scopeEnd()) {
                web.scopes.add(variable.scopeStart(), variable.scopeEnd());
            }
        }
    }

    private void take(Web web, int first) {
        web.slot = first;
        while (slots.size() < first + web.size()) {
            slots.add(new Slot());
        }
        for (int index = first; index < first + web.size(); index++) {
            Slot slot = slots.get(index);
            slot.taken.addAll(web.ranges);
            slot.isReserved = web.reservedAs != null;
            if (web.scopes.count() > 0) {
                slot.scopes.addAll(web.scopes);
                slot.namedFrom = Math.min(slot.namedFrom, web.ranges.from(0));
            } else if (web.parameter == null) {
                slot.unnamedUntil = Math.max(slot.unnamedUntil, web.ranges.to(web.ranges.count() - 1));
            }
            if (slot.references == null && function.ir.owner().isInferred()) {
                slot.references = references(web);
            }
        }
        Variable variable = web.members.getFirst().variable;
        if (variable != null) {
            successors.put(variable.slot(), first);
        }
    }

    /**
     * The old verifier merges even dead slots, and loads both classes to do it. So references share a slot only if they
     * are all of one class, or all of the platform.
     */
    private @Nullable Object references(Web web) {
        Object kind = null;
        for (VirtualRegister member : web.members) {
            Type type = member.type;
            if (!type.isPrimitive() && type.kind() != Type.Kind.NULL) {
                String name = function.hierarchy.isPlatform(type.name()) ? PLATFORM : type.name();
                // The verifier may infer a phi to be of a narrower class than ours.
                boolean isExact = member.isParameter || member.value instanceof Inst || type.equals(Type.STRING);
                kind = (kind == null || kind.equals(name)) && isExact ? name : web;
            }
        }
        return kind;
    }
}
