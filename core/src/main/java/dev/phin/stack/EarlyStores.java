package dev.phin.stack;

import dev.phin.analysis.Dominators;
import dev.phin.ir.Block;
import dev.phin.ir.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Makes moves ahead of their links, as {@code x = 0; if (c) x = 1;} does. That spares a branch a jump, lets links share
 * a store, and is the only way to pass a value to a handler.
 */
final class EarlyStores {
    /** What moves must have in common to be tried together, from the boldest to the safest. */
    private enum Grouping {
        SOURCE,
        STORE_OF_INPUT,
        PLACE
    }

    private final Method method;
    private final LiveRanges liveRanges;
    private final int budget;
    private int rivalsSeen;
    private @Nullable Dominators dominators;
    private @Nullable Chunk[] chunkOf = {};

    EarlyStores(Method method, LiveRanges liveRanges) {
        this.method = method;
        this.liveRanges = liveRanges;
        int moves = 0;
        for (Local local : method.locals) {
            moves += local.moves.size();
        }
        budget = liveRanges.visits() + 40 * method.chunks.size() + 8 * moves + 2000;
    }

    /** Tries the moves of literals, or else those of locals. */
    void place(List<Local> phis, boolean literals) {
        Map<Web, List<Move>> open = new LinkedHashMap<>();
        for (Local phi : phis) {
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
    void settleHandlers(List<Local> phis) {
        for (Local phi : phis) {
            if (phi.chunk.isLanding && hasOpenMove(phi)) {
                Local carrier = isolate(phi);
                place(carrier.moves, Grouping.values());
                if (hasOpenMove(carrier)) {
                    carrier = isolate(carrier);
                    place(carrier.moves, Grouping.PLACE);
                }
                if (hasOpenMove(carrier)) {
                    throw new IllegalStateException("two catch edges pass different values to " + phi.chunk.block);
                }
            }
        }
    }

    private static boolean hasOpenMove(Local phi) {
        for (Move move : phi.moves) {
            if (!move.isCoalesced()) {
                return true;
            }
        }
        return false;
    }

    private Local isolate(Local phi) {
        Chunk landing = phi.chunk;
        Local carrier = method.addLocal(null, phi.type, null, landing);
        carrier.isTransient = !phi.type.isPrimitive();
        carrier.moves = phi.moves;
        carrier.ranges = new Ranges();
        carrier.ranges.add(landing.start(), landing.start() + 1);
        carrier.web = new Web(carrier);
        for (Move move : phi.moves) {
            move.target = carrier;
        }
        Step.load(carrier).before(Step.store(phi).before(landing.first()));
        landing.liveIn.set(landing.liveIn.indexOf(phi), carrier);
        return carrier;
    }

    private void place(List<Move> moves, Grouping... groupings) {
        if (moves.size() == 1 && !moves.getFirst().link.isCritical()) {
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
                        ? group.getFirst().link.isCritical()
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
        return move.link.thrower == null ? move : List.of(move.link.thrower, move.key());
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
        Local source = moves.getFirst().source;
        boolean couldLinger = source != null && !source.type.isPrimitive() && (source.hasRelease || source.isTransient);
        if (couldLinger && moves.getFirst().link.caught == null) {
            return;
        }
        // The receiver is initialized in place, so a copy that is made too early would have another type.
        boolean isReceiver = source != null && source.type.isUninitialized();
        Chunk chunk = commonDominator(moves);
        if (isReceiver && chunk != moves.getFirst().link.from) {
            return;
        }
        Step late = chunk.exit;
        for (Move move : moves) {
            Step thrower = move.link.thrower;
            if (thrower != null && move.link.from == chunk && thrower.position < late.position) {
                late = thrower;
            }
        }
        if (late == chunk.exit && method.staysReadable() && moves.getFirst().link.caught == null && !isReceiver) {
            late = chunk.startOfExit();
            if (late == null) {
                return;
            }
        }
        // A handler of this chunk may lead to the moves too.
        Step early = chunk.outgoing.isEmpty() || isReceiver ? null : chunk.outgoing.getFirst().thrower;
        Ranges avoid = taken(moves.getFirst(), rivals);
        if (!storeBefore(late, chunk, moves, avoid) && early != null && early != late) {
            storeBefore(early, chunk, moves, avoid);
        }
    }

    /** Where the slot is in use, or will be to take another value to a handler, which has no other way there. */
    private Ranges taken(Move move, List<Move> rivals) {
        Ranges taken = new Ranges();
        for (int i = 0; i < rivals.size() && move.link.caught != null; i++) {
            Move rival = rivals.get(i);
            if (rival.link.thrower != null
                    && !rival.isCoalesced()
                    && !rival.key().equals(move.key())) {
                taken.add(rival.link.thrower.position, rival.link.reach());
            }
            rivalsSeen++;
        }
        if (taken.count() == 0) {
            return move.target.web().ranges;
        }
        taken.addAll(move.target.web().ranges);
        return taken;
    }

    private boolean storeBefore(Step step, Chunk chunk, List<Move> moves, Ranges avoid) {
        Move first = moves.getFirst();
        Local phi = first.target;
        Type type = phi.type;
        for (Move move : moves) {
            if (!move.target.type.equals(phi.type)) {
                type = first.source != null
                        ? first.source.type
                        : Objects.requireNonNull(first.literal).type();
            }
        }
        int position = step.position - 1;
        Local copy = new Local(null, type, phi.variable, chunk);
        if ((first.source != null && !first.source.ranges.covers(position))
                || !liveRanges.tryDefining(copy, position, moves, avoid)) {
            return false;
        }
        copy.original = first.source != null ? first.source.original : first.literal;
        copy.isAliased = phi.isAliased;
        copy.homes = phi.homes;
        method.locals.add(copy);
        phi.web().add(copy);
        first.push().before(step);
        copy.store = Step.store(copy).before(step);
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

    private Chunk commonDominator(List<Move> moves) {
        Chunk first = moves.getFirst().link.from;
        boolean differ = false;
        for (Move move : moves) {
            differ |= move.link.from != first;
        }
        if (!differ) {
            return first;
        }
        if (dominators == null) {
            dominators = new Dominators(method.function);
            chunkOf = new Chunk[method.function.blockLimit()];
            for (int i = method.chunks.size() - 1; i >= 0; i--) {
                chunkOf[method.chunks.get(i).block.id()] = method.chunks.get(i);
            }
        }
        Block common = first.block;
        for (Move move : moves) {
            common = dominators.common(common, move.link.from.block);
        }
        while (chunkOf[common.id()] == null) {
            common = Objects.requireNonNull(dominators.parent(common));
        }
        return Objects.requireNonNull(chunkOf[common.id()]);
    }
}
