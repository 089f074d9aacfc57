package dev.phin.codegen.regalloc;

import dev.phin.analysis.Dominators;
import dev.phin.codegen.mir.LiveInterval;
import dev.phin.codegen.mir.MachineBlock;
import dev.phin.codegen.mir.MachineFunction;
import dev.phin.codegen.mir.MachineInst;
import dev.phin.codegen.mir.Move;
import dev.phin.codegen.mir.VirtualRegister;
import dev.phin.codegen.mir.Web;
import dev.phin.ir.Block;
import dev.phin.ir.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Makes moves ahead of their edges, as {@code x = 0; if (c) x = 1;} does. That spares a branch a jump, lets edges share
 * a store, and is the only way to pass a value to a handler.
 */
final class CopyPlacement {
    /** What moves must have in common to be tried together, from the boldest to the safest. */
    private enum Grouping {
        SOURCE,
        STORE_OF_INPUT,
        PLACE
    }

    private final MachineFunction function;
    private final LiveIntervals liveRanges;
    private final int budget;
    private int rivalsSeen;
    private @Nullable Dominators dominators;
    private @Nullable MachineBlock[] blockOf = {};

    CopyPlacement(MachineFunction function, LiveIntervals liveRanges) {
        this.function = function;
        this.liveRanges = liveRanges;
        int moves = 0;
        for (VirtualRegister register : function.registers) {
            moves += register.moves.size();
        }
        budget = liveRanges.visits() + 40 * function.blocks.size() + 8 * moves + 2000;
    }

    /** Tries the moves of literals, or else those of registers. */
    void place(List<VirtualRegister> phis, boolean literals) {
        Map<Web, List<Move>> open = new LinkedHashMap<>();
        for (VirtualRegister phi : phis) {
            for (Move move : phi.moves) {
                if (!move.isCoalesced() && literals == (move.source == null)) {
                    add(open, phi.web(), move);
                }
            }
        }
        for (List<Move> moves : open.values()) {
            place(moves, Grouping.values());
        }
    }

    /** A handler's phi that some move cannot reach gets a slot of its own, where nothing else is in the way. */
    void settleHandlers(List<VirtualRegister> phis) {
        for (VirtualRegister phi : phis) {
            if (phi.block.isLanding && hasOpenMove(phi)) {
                VirtualRegister temporary = isolate(phi);
                place(temporary.moves, Grouping.values());
                if (hasOpenMove(temporary)) {
                    temporary = isolate(temporary);
                    place(temporary.moves, Grouping.PLACE);
                }
                if (hasOpenMove(temporary)) {
                    throw new IllegalStateException("two catch edges pass different values to " + phi.block.irBlock);
                }
            }
        }
    }

    private static boolean hasOpenMove(VirtualRegister phi) {
        for (Move move : phi.moves) {
            if (!move.isCoalesced()) {
                return true;
            }
        }
        return false;
    }

    private VirtualRegister isolate(VirtualRegister phi) {
        MachineBlock landing = phi.block;
        VirtualRegister temporary = function.addRegister(null, phi.type, null, landing);
        temporary.isTransient = !phi.type.isPrimitive();
        temporary.moves = phi.moves;
        temporary.ranges = new LiveInterval();
        temporary.ranges.add(landing.start(), landing.start() + 1);
        temporary.web = new Web(temporary);
        for (Move move : phi.moves) {
            move.target = temporary;
        }
        MachineInst.load(temporary).before(MachineInst.store(phi).before(landing.first()));
        landing.liveIn.set(landing.liveIn.indexOf(phi), temporary);
        return temporary;
    }

    private void place(List<Move> moves, Grouping... groupings) {
        if (moves.size() == 1 && !moves.getFirst().edge.isCritical()) {
            return;
        }
        for (Grouping grouping : groupings) {
            Map<Object, List<Move>> groups = new LinkedHashMap<>();
            for (Move move : moves) {
                if (!move.isCoalesced()) {
                    add(groups, key(move, grouping), move);
                }
            }
            for (List<Move> group : groups.values()) {
                boolean isWorthTrying = grouping == Grouping.PLACE
                        ? group.getFirst().edge.isCritical()
                        : group.size() > 1 && liveRanges.visits() + rivalsSeen < budget;
                if (isWorthTrying) {
                    storeEarly(group, group.size() > 1 && grouping != Grouping.PLACE ? moves : List.of());
                }
            }
        }
    }

    private static Object key(Move move, Grouping grouping) {
        if (grouping == Grouping.SOURCE) {
            return move.key();
        }
        if (grouping == Grouping.STORE_OF_INPUT && move.source == null) {
            return Objects.requireNonNull(move.literal);
        }
        return move.edge.thrower == null ? move : List.of(move.edge.thrower, move.key());
    }

    private static <K> void add(Map<K, List<Move>> groups, K key, Move move) {
        List<Move> group = groups.get(key);
        if (group == null) {
            group = new ArrayList<>();
            groups.put(key, group);
        }
        group.add(move);
    }

    private void storeEarly(List<Move> moves, List<Move> rivals) {
        VirtualRegister source = moves.getFirst().source;
        boolean couldLinger = source != null && !source.type.isPrimitive() && (source.hasRelease || source.isTransient);
        if (couldLinger && moves.getFirst().edge.caught == null) {
            return;
        }
        // The receiver is initialized in place, so a copy that is made too early would have another type.
        boolean isReceiver = source != null && source.type.isUninitialized();
        MachineBlock block = commonDominator(moves);
        if (isReceiver && block != moves.getFirst().edge.from) {
            return;
        }
        MachineInst late = block.exit;
        for (Move move : moves) {
            MachineInst thrower = move.edge.thrower;
            if (thrower != null && move.edge.from == block && thrower.position < late.position) {
                late = thrower;
            }
        }
        if (late == block.exit && function.staysReadable() && moves.getFirst().edge.caught == null && !isReceiver) {
            late = block.startOfExit();
            if (late == null) {
                return;
            }
        }
        // A handler of this block may lead to the moves too.
        MachineInst early = block.outgoing.isEmpty() || isReceiver ? null : block.outgoing.getFirst().thrower;
        LiveInterval avoid = taken(moves.getFirst(), rivals);
        if (!storeBefore(late, block, moves, avoid) && early != null && early != late) {
            storeBefore(early, block, moves, avoid);
        }
    }

    /** Where the slot is in use, or will be to take another value to a handler, which has no other way there. */
    private LiveInterval taken(Move move, List<Move> rivals) {
        LiveInterval taken = new LiveInterval();
        for (int i = 0; i < rivals.size() && move.edge.caught != null; i++) {
            Move rival = rivals.get(i);
            if (rival.edge.thrower != null
                    && !rival.isCoalesced()
                    && !rival.key().equals(move.key())) {
                taken.add(rival.edge.thrower.position, rival.edge.reach());
            }
            rivalsSeen++;
        }
        if (taken.count() == 0) {
            return move.target.web().ranges;
        }
        taken.addAll(move.target.web().ranges);
        return taken;
    }

    private boolean storeBefore(MachineInst insn, MachineBlock block, List<Move> moves, LiveInterval avoid) {
        Move first = moves.getFirst();
        VirtualRegister phi = first.target;
        Type type = phi.type;
        for (Move move : moves) {
            if (!move.target.type.equals(phi.type)) {
                type = first.source != null
                        ? first.source.type
                        : Objects.requireNonNull(first.literal).type();
            }
        }
        int position = insn.position - 1;
        VirtualRegister copy = new VirtualRegister(null, type, phi.variable, block);
        if ((first.source != null && !first.source.ranges.covers(position))
                || !liveRanges.tryDefining(copy, position, moves, avoid)) {
            return false;
        }
        copy.original = first.source != null ? first.source.original : first.literal;
        copy.isAliased = phi.isAliased;
        copy.homes = phi.homes;
        function.registers.add(copy);
        phi.web().add(copy);
        first.push().before(insn);
        copy.store = MachineInst.store(copy).before(insn);
        copy.isTransient = phi.isTransient && first.source != null;
        for (Move move : moves) {
            if (move.source != null) {
                move.source.loads--;
                move.source.noteCopied();
            }
            move.source = copy;
            copy.loads++;
        }
        return true;
    }

    private MachineBlock commonDominator(List<Move> moves) {
        MachineBlock first = moves.getFirst().edge.from;
        boolean differ = false;
        for (Move move : moves) {
            differ |= move.edge.from != first;
        }
        if (!differ) {
            return first;
        }
        if (dominators == null) {
            dominators = new Dominators(function.ir);
            blockOf = new MachineBlock[function.ir.blockLimit()];
            for (int i = function.blocks.size() - 1; i >= 0; i--) {
                blockOf[function.blocks.get(i).irBlock.id()] = function.blocks.get(i);
            }
        }
        Block common = first.irBlock;
        for (Move move : moves) {
            common = dominators.common(common, move.edge.from.irBlock);
        }
        while (blockOf[common.id()] == null) {
            common = Objects.requireNonNull(dominators.parent(common));
        }
        return Objects.requireNonNull(blockOf[common.id()]);
    }
}
