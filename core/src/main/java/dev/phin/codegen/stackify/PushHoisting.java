package dev.phin.codegen.stackify;

import dev.phin.codegen.mir.MachineBlock;
import dev.phin.codegen.mir.MachineEdge;
import dev.phin.codegen.mir.MachineFunction;
import dev.phin.codegen.mir.MachineInst;
import dev.phin.codegen.mir.VirtualRegister;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Moves a push from behind a branch to ahead of it, where a {@code pop} on the other path costs less than it saves. */
public final class PushHoisting {
    private static final int MAX_TESTS = 8;

    private PushHoisting() {}

    /** Returns whether anything moved. Blocks may then have become unreachable. */
    public static boolean hoist(MachineFunction function) {
        boolean changed = false;
        for (MachineBlock block : function.blocks) {
            changed |= !function.staysReadable() && presetResult(block);
        }
        for (MachineBlock block : function.blocks) {
            changed |= block.exit.kind == MachineInst.Kind.BRANCH && keepTested(block);
        }
        return changed;
    }

    /** {@code c ? f() : 0} pushes the 0 first and replaces it if need be, which saves the jump over it. */
    private static boolean presetResult(MachineBlock arm) {
        MachineInst push = arm.first();
        if (!push.isPush()
                || push.next != arm.exit
                || arm.exit.kind != MachineInst.Kind.GOTO
                || arm.exit.pops != push.pushes
                || !arm.exit.edges[0].moves.isEmpty()
                || !isEnteredOnlyByBranches(arm)) {
            return false;
        }
        MachineEdge[] last = arm.incoming.getLast().from.exit.edges;
        MachineBlock other = last[last[0].to == arm ? 1 : 0].to;
        MachineBlock first = other != arm && isEnteredOnlyByBranches(other) ? firstTest(arm, other) : null;
        MachineInst place = first == null ? null : underOperands(first, push);
        if (place == null) {
            return false;
        }
        push.copy().before(place);
        discard(push, other);
        push.remove();
        MachineBlock join = arm.exit.edges[0].to;
        for (MachineEdge edge : arm.incoming) {
            edge.to = join;
            join.incoming.add(edge);
        }
        arm.incoming.clear();
        return true;
    }

    /** A value that is tested and then used at once stays on the stack, if that spares it a slot. */
    private static boolean keepTested(MachineBlock test) {
        MachineBlock a = test.exit.edges[0].to;
        MachineBlock b = test.exit.edges[1].to;
        if (a.incoming.size() != 1 || b.incoming.size() != 1 || !a.stackParams.isEmpty() || !b.stackParams.isEmpty()) {
            return false;
        }
        return keepTested(test, a, b) || keepTested(test, b, a);
    }

    private static boolean keepTested(MachineBlock test, MachineBlock user, MachineBlock other) {
        MachineInst load = user.first();
        VirtualRegister register = load.kind == MachineInst.Kind.LOAD ? load.register : null;
        if (register == null || register.loads != (other.first().loads(register) ? 3 : 2)) {
            return false;
        }
        MachineInst place = underOperands(test, load);
        if (place == null || !place.loads(register) || place.previous != register.store) {
            return false;
        }
        load.copy().before(place);
        discard(load, other);
        load.remove();
        return true;
    }

    private static void discard(MachineInst push, MachineBlock block) {
        if (push.kind == MachineInst.Kind.LOAD && block.first().loads(push.register)) {
            block.first().remove();
        } else {
            MachineInst.pop(push.pushes).before(block.first());
        }
    }

    private static boolean isEnteredOnlyByBranches(MachineBlock block) {
        for (MachineEdge edge : block.incoming) {
            if (edge.caught != null
                    || edge.from.exit.kind != MachineInst.Kind.BRANCH
                    || !edge.isForward()
                    || !edge.moves.isEmpty()) {
                return false;
            }
        }
        return !block.incoming.isEmpty() && block.stackParams.isEmpty();
    }

    /** The first of a group of tests that alone leads to two blocks, and leads nowhere else; or null. */
    private static @Nullable MachineBlock firstTest(MachineBlock a, MachineBlock b) {
        List<MachineBlock> inner = new ArrayList<>(List.of(a, b));
        List<MachineBlock> frontier = new ArrayList<>();
        addSources(a, frontier);
        addSources(b, frontier);
        while (frontier.size() > 1) {
            MachineBlock latest = frontier.getFirst();
            for (MachineBlock block : frontier) {
                latest = block.index > latest.index ? block : latest;
            }
            if (inner.size() > MAX_TESTS || inner.contains(latest) || !isEnteredOnlyByBranches(latest)) {
                return null;
            }
            frontier.remove(latest);
            inner.add(latest);
            addSources(latest, frontier);
        }
        MachineBlock first = frontier.getFirst();
        for (int i = 2; i <= inner.size(); i++) {
            MachineBlock test = i < inner.size() ? inner.get(i) : first;
            boolean stays = inner.contains(test.exit.edges[0].to) && inner.contains(test.exit.edges[1].to);
            if (!stays || (test != first && !isSelfContained(test))) {
                return null;
            }
        }
        return inner.contains(first) ? null : first;
    }

    private static void addSources(MachineBlock block, List<MachineBlock> sources) {
        for (MachineEdge edge : block.incoming) {
            if (!sources.contains(edge.from) && sources.size() <= MAX_TESTS) {
                sources.add(edge.from);
            }
        }
    }

    /** Does it leave the stack as it found it, never reaching under what it pushed? */
    private static boolean isSelfContained(MachineBlock block) {
        int height = 0;
        for (MachineInst insn = block.first(); insn != block.head; insn = insn.next) {
            if (insn.pops > height) {
                return false;
            }
            height += insn.pushes - insn.pops;
        }
        return height == 0;
    }

    /** The instruction ahead of which a push ends up just under the operands of a block's exit; null if there is none. */
    private static @Nullable MachineInst underOperands(MachineBlock block, MachineInst push) {
        MachineInst insn = block.startOfExit();
        for (MachineInst within = insn; within != null && within != block.exit; within = within.next) {
            if (within.kind == MachineInst.Kind.STORE && within.register == push.register) {
                return null;
            }
        }
        // A register must be there already: made ahead of the place, not by a later test.
        VirtualRegister register = push.register;
        return register == null || register.block.index <= block.index ? insn : null;
    }
}
