package dev.phin.stack;

import dev.phin.analysis.Dominators;
import dev.phin.ir.Block;
import dev.phin.ir.Demands;
import dev.phin.ir.Literal;
import dev.phin.ir.Type;
import dev.phin.ir.Variable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Groups locals into webs, so that moves vanish. A move that stays and has no room on its link is made earlier where
 * possible, as {@code x = 0; if (c) x = 1;} does.
 */
final class Coalescer {
    private final Method method;
    private final LiveRanges liveRanges;
    private final List<Local> phis = new ArrayList<>();
    private final int budget;
    private @Nullable Dominators dominators;
    private @Nullable Chunk[] chunkOf = {};

    private Coalescer(Method method, LiveRanges liveRanges) {
        this.method = method;
        this.liveRanges = liveRanges;
        budget = liveRanges.visits() + 40 * method.chunks.size() + 2000;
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
        for (Local phi : phis) {
            hoistMoves(phi, true);
        }
        joinMoves(false);
        for (Local phi : phis) {
            hoistMoves(phi, false);
        }
        for (Local phi : phis) {
            if (phi.chunk.isLanding && !openMoves(phi, false).isEmpty()) {
                isolate(phi);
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
                    if (parameter.variable == variable) {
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
            boolean isUsable = member.value == null
                    || member.value instanceof Literal
                            ? member.type.equals(declared)
                            : Demands.areMetBy(member.value, declared);
            if (!isOwn || !isUsable || !member.type.verifiesAs(declared, method.hierarchy)) {
                return false;
            }
        }
        return true;
    }

    private static List<Move> openMoves(Local phi, boolean literalsOnly) {
        List<Move> open = List.of();
        for (Move move : phi.moves) {
            if (!move.isCoalesced() && (move.source == null || !literalsOnly)) {
                open = open.isEmpty() ? new ArrayList<>() : open;
                open.add(move);
            }
        }
        return open;
    }

    /** Tries one store for all equal sources, then one for each store of the input, then one for each link. */
    private void hoistMoves(Local phi, boolean literals) {
        List<Move> open = openMoves(phi, literals);
        if (open.isEmpty() || (open.size() == 1 && !open.get(0).link.isCritical())) {
            return;
        }
        for (int attempt = 0; attempt < 3; attempt++) {
            Map<Object, List<Move>> groups = new LinkedHashMap<>();
            for (Move move : open) {
                if (!move.isCoalesced() && (literals || move.source != null)) {
                    Object key = attempt == 0 ? move.key() : attempt == 1 && move.literal != null ? move.literal : place(move);
                    groups.putIfAbsent(key, new ArrayList<>());
                    Objects.requireNonNull(groups.get(key)).add(move);
                }
            }
            for (List<Move> group : groups.values()) {
                if (attempt == 2 ? group.get(0).link.isCritical() : group.size() > 1 && liveRanges.visits() < budget) {
                    hoist(group);
                }
            }
        }
    }

    /** The catch edges of one instruction have to share their store. */
    private static Object place(Move move) {
        return move.link.thrower == null ? move : List.of(move.link.thrower, move.key());
    }

    private void hoist(List<Move> moves) {
        Local source = moves.get(0).source;
        boolean couldLinger = source != null && !source.type.isPrimitive() && !source.isParameter;
        if (couldLinger && moves.get(0).link.caught == null && (source.hasRelease || source.isTransient)) {
            return;
        }
        Chunk chunk = commonDominator(moves);
        Step late = chunk.exit;
        for (Move move : moves) {
            Step thrower = move.link.thrower;
            if (thrower != null && move.link.from == chunk && thrower.position < late.position) {
                late = thrower;
            }
        }
        // A handler of this chunk may lead to the moves too.
        Step early = chunk.outgoing.isEmpty() ? null : chunk.outgoing.get(0).thrower;
        if (!storeBefore(late, chunk, moves) && early != null && early != late) {
            storeBefore(early, chunk, moves);
        }
    }

    private boolean storeBefore(Step step, Chunk chunk, List<Move> moves) {
        Move first = moves.get(0);
        Local phi = first.target;
        int position = step.position - 1;
        Local copy = new Local(null, phi.type, phi.variable, chunk);
        if ((first.source != null && !first.source.ranges.covers(position))
                || !liveRanges.tryDefining(copy, position, moves, phi.web().ranges)) {
            return false;
        }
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
        Chunk first = moves.get(0).link.from;
        if (first == moves.get(moves.size() - 1).link.from) {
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

    /** The last resort for a handler's phi: a slot of its own, stored ahead of each instruction that can throw. */
    private void isolate(Local phi) {
        Chunk landing = phi.chunk;
        Local carrier = method.addLocal(null, phi.type, null, landing);
        carrier.isTransient = !phi.type.isPrimitive();
        carrier.ranges = new Ranges();
        carrier.ranges.add(landing.start(), landing.start() + 1);
        Move previous = null;
        for (Move move : phi.moves) {
            Step thrower = Objects.requireNonNull(move.link.thrower);
            if (previous == null || previous.link.thrower != thrower) {
                move.push().before(thrower);
                Step.store(carrier).before(thrower);
                carrier.ranges.add(thrower.position - 1, thrower.position + 1);
            } else if (!previous.key().equals(move.key())) {
                throw new IllegalStateException("two catch edges pass different values to " + landing.block);
            }
            previous = move;
        }
        carrier.web = new Web(carrier);
        Step store = Step.store(phi).before(landing.first());
        Step.load(carrier).before(store);
        landing.liveIn.set(landing.liveIn.indexOf(phi), carrier);
    }
}
