package dev.phin.transform.extract;

import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Effects;
import dev.phin.ir.Inst;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The handlers around a region, which go on its call.
 *
 * <p>They are those that everything in the region tries last. The call itself can overflow the stack, so each gets
 * the arguments that it would get at the region's start. An instruction that passes the same ones just lets its
 * exception out; any other keeps its catch edge, and leaves by an {@link Exit}.
 */
final class EnclosingHandlers {
    /** A catch edge of the call. */
    record Catch(
            @Nullable String type,
            Block landing,
            List<Value> arguments,
            @Nullable Object annotations) {}

    final List<Catch> catches = new ArrayList<>();

    /**
     * Arguments that the caller must not hold during the call. They wait in a spill array, from which either the helper
     * takes them, or the handler if the helper never starts.
     */
    final Set<Value> parked = new LinkedHashSet<>();

    private final Region region;
    private final Survey survey;
    /** How a search from the region's start reached each block. */
    private final Map<Block, Edge> path = new HashMap<>();

    private List<Edge> around = List.of();

    /** Would a handler of the call read a demoted variable that the region has yet to store? */
    private boolean lacksStore;

    EnclosingHandlers(Region region, Survey survey) {
        this.region = region;
        this.survey = survey;
    }

    @Nullable
    Obstacle find() {
        boolean locked = survey.locks.held(region.start()).depth() > 0;
        if (!survey.hasHandlers) {
            return locked ? Obstacle.LOCKS : null;
        }
        List<Edge> shared = sharedByThrowers();
        around = reachable(shared == null ? aroundQuietRegion(locked) : shared);
        if (!around.isEmpty() && !takeFromNextThrower()) {
            Block previous = lacksStore ? null : previousThrower();
            if (previous != null) {
                // If it lacks the handlers, their range starts with the region, and the call may as well fail before
                // it.
                take(previous, false);
            } else if (!TypeLegalizer.isUnwritable(survey.function)) {
                return Obstacle.HANDLER;
            }
        }
        // HotSpot compiles no method in which a call under a lock lacks a handler for everything.
        boolean catchesAll = !catches.isEmpty() && last(catches).type == null;
        return locked && !catchesAll ? Obstacle.LOCKS : null;
    }

    /** Parks those of the values that are arguments. Returns false if that cannot be done. */
    boolean park(Set<Value> values) {
        for (Catch handler : catches) {
            for (Value argument : handler.arguments) {
                if (values.contains(argument)) {
                    parked.add(argument);
                    if (survey.function.hasMonitors() || !isEnteredFromRegion(handler.landing)) {
                        return false;
                    }
                }
            }
        }
        return !parked.contains(survey.receiver.at(region.start()));
    }

    boolean needsParked(Catch handler) {
        return !parked.isEmpty() && !Collections.disjoint(parked, handler.arguments);
    }

    private boolean isEnteredFromRegion(Block landing) {
        for (Edge edge : landing.predecessors()) {
            if (region.contains(edge.source())) {
                return true;
            }
        }
        return false;
    }

    /** How many of a block's catch edges, counted from the first, must stay in the helper. */
    int catchesKept(Block block) {
        int kept = block.catches().size();
        for (int i = catches.size() - 1;
                i >= 0 && kept > 0 && matches(block.catches().get(kept - 1), catches.get(i));
                i--) {
            kept--;
        }
        return kept;
    }

    /** The outside handlers that end the list of each instruction whose exception can get out; null if none can. */
    private @Nullable List<Edge> sharedByThrowers() {
        List<Edge> shared = null;
        for (Block block : region.blocks) {
            Inst thrower = block.thrower();
            for (Inst inst = block.first(); inst != null; inst = inst.next()) {
                if (inst != thrower && survey.mayThrow(inst)) {
                    return List.of();
                }
            }
            List<Edge> own = block.catches();
            if (thrower != null && !catchesAllInside(block)) {
                int start = own.size();
                while (start > 0 && !region.contains(own.get(start - 1).target())) {
                    start--;
                }
                List<Edge> outside = own.subList(start, own.size());
                shared = shared == null ? outside : commonEnd(shared, outside);
            }
        }
        return shared;
    }

    private boolean catchesAllInside(Block block) {
        Edge last = last(block.catches());
        return last.catchType() == null && region.contains(last.target());
    }

    /** Where nothing throws, the neighbours tell which ranges the region lies in. */
    private List<Edge> aroundQuietRegion(boolean locked) {
        Block before = throwerAbove();
        List<Edge> earlier = before == null ? List.of() : before.catches();
        List<Block> after = locked || !earlier.isEmpty() ? nextThrowers() : List.of();
        if (after.isEmpty()) {
            return List.of();
        }
        return locked
                ? after.getFirst().catches()
                : commonEnd(earlier, after.getFirst().catches());
    }

    /** The end of the list from which on each handler needs only what the caller has. */
    private List<Edge> reachable(List<Edge> handlers) {
        int start = handlers.size();
        while (start > 0 && canReach(handlers.get(start - 1).target())) {
            start--;
        }
        return handlers.subList(start, handlers.size());
    }

    private boolean canReach(Block landing) {
        if (region.contains(landing) || survey.locks.held(landing) != survey.locks.held(region.start())) {
            return false;
        }
        for (Value value : survey.liveness.liveIn(landing)) {
            if (!isAtHand(value)) {
                return false;
            }
        }
        return true;
    }

    private boolean isAtHand(Value value) {
        return !region.defines(value)
                && survey.dominators.isAvailable(
                        value, region.entries.getFirst().source());
    }

    private boolean takeFromNextThrower() {
        Block before = throwerAbove();
        boolean startsInRange =
                before != null && (commonEnd(before.catches(), around).size() == around.size() || takesLock(before));
        for (Block thrower : nextThrowers()) {
            boolean mayCover = startsInRange || !isOnTheWay(thrower, this::writes);
            SpillArrays cells = survey.spillArrays;
            if (isOnTheWay(
                    thrower, mayCover && !startsInRange ? cells::isStoreForHandler : cells::isFirstStoreForHandler)) {
                lacksStore = true;
            } else if (mayCover && take(thrower, true)) {
                return true;
            }
        }
        return false;
    }

    private static boolean takesLock(Block block) {
        Inst last = block.terminator().previous();
        return last != null && last.op() == Op.MONITOR_ENTER;
    }

    /** Such a write may lie before the range, as in {@code depth++; try ...}, and the handler may count on it. */
    private boolean writes(Inst inst) {
        return (Effects.of(inst) & Effects.WRITES) != 0 && !survey.spillArrays.isPlumbing(inst);
    }

    private boolean isOnTheWay(Block thrower, Predicate<Inst> wanted) {
        for (Block block = thrower;
                ;
                block = Objects.requireNonNull(path.get(block)).source()) {
            for (Inst inst = block.first(); inst != null && inst != block.thrower(); inst = inst.next()) {
                if (wanted.test(inst)) {
                    return true;
                }
            }
            if (block == region.start()) {
                return false;
            }
        }
    }

    /** The nearest block that dominates the region and can throw. */
    private @Nullable Block throwerAbove() {
        Block block = region.entries.getFirst().source();
        while (block != null && !mayThrow(block)) {
            block = survey.dominators.parent(block);
        }
        return block;
    }

    /** The first block on each path from the start whose exception could get out, nearest first. */
    private List<Block> nextThrowers() {
        path.clear();
        path.put(region.start(), region.entries.getFirst());
        List<Block> queue = new ArrayList<>(List.of(region.start()));
        List<Block> throwers = new ArrayList<>();
        for (int i = 0; i < queue.size() && (throwers.isEmpty() || region.contains(queue.get(i))); i++) {
            Block block = queue.get(i);
            boolean contained = block.thrower() != null && catchesAllInside(block);
            if (!contained && mayThrow(block)) {
                throwers.add(block);
                continue;
            }
            for (Edge edge : contained ? block.catches() : block.edges()) {
                if (path.putIfAbsent(edge.target(), edge) == null) {
                    queue.add(edge.target());
                }
            }
        }
        return throwers;
    }

    /** The thrower, or the method's entry, that every path to the start passes last; null if paths meet after it. */
    private @Nullable Block previousThrower() {
        Block block = region.entries.getFirst().source();
        for (Edge entry : region.entries) {
            if (entry.source() != block) {
                return null;
            }
        }
        while (!mayThrow(block) && !block.isEntry()) {
            if (block.predecessors().size() > 1) {
                return null;
            }
            block = block.predecessors().getFirst().source();
        }
        return block;
    }

    private boolean mayThrow(Block block) {
        for (Inst inst = block.first(); inst != null; inst = inst.next()) {
            if (survey.mayThrow(inst)) {
                return true;
            }
        }
        return block.thrower() != null;
    }

    /** Takes the arguments from a block's catch edges, if it has the handlers and the caller has the values. */
    private boolean take(Block block, boolean ahead) {
        List<Edge> edges = commonEnd(block.catches(), around);
        if (ahead && edges.size() < around.size()) {
            return false;
        }
        List<Catch> taken = new ArrayList<>();
        for (Edge edge : edges) {
            List<Value> arguments = new ArrayList<>();
            for (Value argument : edge.arguments()) {
                Value value = ahead ? atStart(argument) : argument;
                if (value == null) {
                    return false;
                }
                arguments.add(value);
            }
            taken.add(new Catch(edge.catchType(), edge.target(), arguments, edge.annotations()));
        }
        catches.addAll(taken);
        return true;
    }

    /** What a variable held at the region's start, given what it holds further along the path; null if unknown. */
    private @Nullable Value atStart(Value later) {
        Value value = later;
        // Until a region with several starts has its hub, the path may lead round a loop that they lie in.
        for (int hops = 0; !isAtHand(value); hops++) {
            Edge edge = path.get(value.block());
            if (value instanceof Param param && edge != null && hops < path.size()) {
                value = edge.argument(param.index());
                if (param.block() == region.start()) {
                    return value;
                }
            } else {
                return holderAtStart(value);
            }
        }
        return value;
    }

    /** The one value live at the start that stands for the same variable, if there is one. */
    private @Nullable Value holderAtStart(Value later) {
        List<Value> live = new ArrayList<>(survey.liveness.liveIn(region.start()));
        live.addAll(region.start().params());
        live.removeIf(
                value -> value.variable() != later.variable() || !value.type().equals(later.type()));
        if (later.variable() == null || live.size() != 1) {
            return null;
        }
        Value holder = live.getFirst();
        return holder instanceof Param param && param.block() == region.start()
                ? region.entries.getFirst().argument(param.index())
                : holder;
    }

    private static List<Edge> commonEnd(List<Edge> a, List<Edge> b) {
        int count = 0;
        while (count < Math.min(a.size(), b.size())
                && isSameHandler(a.get(a.size() - 1 - count), b.get(b.size() - 1 - count))) {
            count++;
        }
        return count == a.size() ? a : a.subList(a.size() - count, a.size());
    }

    private static boolean isSameHandler(Edge a, Edge b) {
        return a.target() == b.target() && Objects.equals(a.catchType(), b.catchType());
    }

    private boolean matches(Edge edge, Catch handler) {
        boolean same = edge.target() == handler.landing
                && Objects.equals(edge.catchType(), handler.type)
                && !needsParked(handler);
        for (int i = 0; same && i < edge.argumentCount(); i++) {
            same = edge.argument(i).sameAs(handler.arguments.get(i));
        }
        return same;
    }

    private static <T> T last(List<T> list) {
        return list.getLast();
    }
}
