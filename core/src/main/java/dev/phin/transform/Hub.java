package dev.phin.transform;

import dev.phin.analysis.Dominators;
import dev.phin.analysis.Liveness;
import dev.phin.ir.Block;
import dev.phin.ir.Cases;
import dev.phin.ir.Condition;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Type;
import dev.phin.ir.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Routes sets of normal edges through one block each, which tells them apart by a selector: a flag for two targets,
 * a number for more. Edges out of one switch become a single edge that passes the switch's key as the selector.
 *
 * <p>A hub joins paths that never met, so a value that only some of them have travels as a parameter, with zero or
 * null on the others. The edges must agree in the monitors held and in whether {@code super()} has been called, and no
 * uninitialized object may be live on them. The function is valid again after {@link #finish}.
 */
public final class Hub {
    /** One way out of the hub. */
    private record Route(Block target, List<Value> arguments) {}

    private final Liveness liveness;
    private final Dominators dominators;
    private final Map<Value, SsaRepair> repairs = new LinkedHashMap<>();
    private @Nullable Function changed;

    /** The analyses are those of the function before the first hub. */
    public Hub(Liveness liveness, Dominators dominators) {
        this.liveness = liveness;
        this.dominators = dominators;
    }

    /** Ends a block with a branch that takes edge {@code i} when the selector is {@code i}. The caller adds the edges. */
    public static Inst dispatch(Block block, Value selector, int count) {
        if (count == 2) {
            return block.append(new Inst(Op.IF, Type.VOID, Condition.EQ, selector, Literal.of(0)));
        }
        int[] keys = new int[count - 1];
        for (int i = 0; i < keys.length; i++) {
            keys[i] = i + 1;
        }
        return block.append(new Inst(Op.SWITCH, Type.VOID, new Cases(keys, keys), selector));
    }

    /** Returns the hub for edges that lead to at least two blocks. No edge may be routed twice. */
    public Block route(List<Edge> edges) {
        Block first = edges.getFirst().target();
        Block hub = first.function().addBlockAfter(first);
        changed = first.function();
        Param selector = hub.addParam(Type.INT);
        Set<Edge> cases = casesOfOneSwitch(edges);
        List<Route> routes = new ArrayList<>();
        TreeMap<Integer, Integer> routeByKey = new TreeMap<>();
        Set<Value> neededByCases = new LinkedHashSet<>();
        if (!cases.isEmpty()) {
            routeCases(cases, routes, routeByKey, neededByCases);
        }
        Map<Block, Integer> keyByTarget = new HashMap<>();
        Map<Block, List<Value>> paramsByTarget = new HashMap<>();
        Set<Value> needed = new LinkedHashSet<>(neededByCases);
        int key = routeByKey.isEmpty() ? 0 : routeByKey.firstKey();
        for (Edge edge : edges) {
            Block target = edge.target();
            if (!cases.contains(edge) && !keyByTarget.containsKey(target)) {
                while (routeByKey.containsKey(key)) {
                    key++;
                }
                keyByTarget.put(target, key);
                routeByKey.put(key, routes.size());
                paramsByTarget.put(target, paramsFor(target, hub));
                routes.add(new Route(target, Objects.requireNonNull(paramsByTarget.get(target))));
                needed.addAll(liveness.liveIn(target));
            }
        }
        Map<Value, Param> carried = carry(needed, edges, hub);
        for (Edge edge : edges) {
            if (!cases.contains(edge)) {
                Block target = edge.target();
                Value[] arguments = blanks(hub, Literal.of(Objects.requireNonNull(keyByTarget.get(target))));
                List<Value> params = Objects.requireNonNull(paramsByTarget.get(target));
                for (int i = 0; i < params.size(); i++) {
                    arguments[((Param) params.get(i)).index()] = edge.argument(i);
                }
                fill(hub, arguments, liveness.liveIn(target), carried);
                edge.redirect(hub, arguments);
            }
        }
        if (cases.isEmpty()) {
            dispatch(hub, selector, routes.size());
        } else {
            Inst branch = cases.iterator().next().source().terminator();
            Value[] arguments = blanks(hub, branch.operand(0));
            fill(hub, arguments, neededByCases, carried);
            hub.append(switchOn(selector, routeByKey).atLine(branch.line()));
            mergeCases(branch, cases, hub, arguments);
        }
        for (Route route : routes) {
            hub.addEdge(route.target, route.arguments.toArray(new Value[0]));
        }
        return hub;
    }

    /** Gives the uses behind the hubs the values that came through them. */
    public void finish() {
        for (SsaRepair repair : repairs.values()) {
            repair.run();
        }
        if (changed != null) {
            rescueReleases(changed);
            // One hub can make a value live where another has just cut it off from its definition.
            SsaRepair.restoreDominance(changed);
        }
    }

    /** A dead value goes through no hub. Where one is let go of behind a hub, that now happens at its last use. */
    private static void rescueReleases(Function function) {
        Dominators dominators = new Dominators(function);
        for (Block block : function.blocks()) {
            for (Inst inst = block.first(), next; inst != null; inst = next) {
                next = inst.next();
                if (inst.op() == Op.RELEASE && !dominators.isAvailable(inst.operand(0), block)) {
                    Inst place = firstAfter(inst.operand(0));
                    if (dominators.isAvailable(inst.operand(0), place.block())) {
                        inst.moveBefore(place);
                    } else {
                        inst.remove(); // the value reaches only the parameters of that block
                    }
                }
            }
        }
    }

    private static Inst firstAfter(Value value) {
        Block home = value.block();
        Block block = value == home.thrower() ? home.edge(0).target() : home;
        Inst first = Objects.requireNonNull(value instanceof Inst inst && block == home ? inst.next() : block.first());
        return first.op() == Op.CAUGHT ? Objects.requireNonNull(first.next()) : first;
    }

    /** The edges of the switch that has most of them, if it has several. Its default edge has no key to go by. */
    private static Set<Edge> casesOfOneSwitch(List<Edge> edges) {
        Map<Block, Set<Edge>> bySwitch = new HashMap<>();
        Set<Edge> most = Set.of();
        for (Edge edge : edges) {
            Block source = edge.source();
            if (source.terminator().op() == Op.SWITCH && edge != source.edge(0)) {
                Set<Edge> cases = bySwitch.computeIfAbsent(source, _ -> new LinkedHashSet<>());
                cases.add(edge);
                most = cases.size() > most.size() ? cases : most;
            }
        }
        return most.size() > 1 ? most : Set.of();
    }

    private void routeCases(Set<Edge> edges, List<Route> routes, Map<Integer, Integer> routeByKey, Set<Value> needed) {
        Map<Edge, Integer> routeByEdge = new HashMap<>();
        for (Edge edge : edges) {
            routeByEdge.put(edge, routes.size());
            routes.add(new Route(edge.target(), List.of(edge.arguments())));
            needed.addAll(List.of(edge.arguments()));
            needed.addAll(liveness.liveIn(edge.target()));
        }
        Block source = edges.iterator().next().source();
        Cases cases = source.terminator().cases();
        for (int i = 0; i < cases.size(); i++) {
            Integer route = routeByEdge.get(source.edge(cases.edge(i)));
            if (route != null) {
                routeByKey.put(cases.key(i), route);
            }
        }
    }

    /** The hub's parameters for those of a target. Targets share one for each variable. */
    private static List<Value> paramsFor(Block target, Block hub) {
        List<Value> chosen = new ArrayList<>();
        for (Param param : target.params()) {
            // Without frames, two references that meet for the first time make the verifier load their classes.
            boolean mayShare =
                    param.type().isPrimitive() || hub.function().owner().hasFrames();
            Param shared = null;
            for (int i = 1; mayShare && shared == null && i < hub.params().size(); i++) {
                Param other = hub.params().get(i);
                if (other.variable() == param.variable()
                        && other.type().equals(param.type())
                        && !chosen.contains(other)) {
                    shared = other;
                }
            }
            chosen.add(shared == null ? hub.addParamLike(param) : shared);
        }
        return chosen;
    }

    /** Adds a parameter for each value that does not exist on all of the edges. */
    private Map<Value, Param> carry(Set<Value> needed, List<Edge> edges, Block hub) {
        Block common = edges.getFirst().source();
        for (Edge edge : edges) {
            common = dominators.common(common, edge.source());
        }
        Map<Value, Param> carried = new HashMap<>();
        for (Value value : needed) {
            boolean isOnAllEdges = value instanceof Literal
                    || (value.block() == common ? value != common.thrower() : liveness.isLiveIn(value, common));
            if (!isOnAllEdges) {
                Param param = hub.addParamLike(value);
                carried.put(value, param);
                repairs.computeIfAbsent(value, SsaRepair::new).define(hub, param);
            }
        }
        return carried;
    }

    private static Value[] blanks(Block hub, Value selector) {
        Value[] arguments = new Value[hub.params().size()];
        arguments[0] = selector;
        return arguments;
    }

    /** Passes the live values, and zero or null for the rest. A debugger must not take those for a variable's value. */
    private static void fill(Block hub, Value[] arguments, Collection<Value> live, Map<Value, Param> carried) {
        for (Value value : live) {
            Param param = carried.get(value);
            if (param != null) {
                arguments[param.index()] = value;
            }
        }
        for (Param param : hub.params()) {
            if (arguments[param.index()] == null) {
                arguments[param.index()] = Literal.zero(param.type());
                param.markAliased();
            }
        }
    }

    /** The first route is the default, so it needs no key. */
    private static Inst switchOn(Value selector, Map<Integer, Integer> routeByKey) {
        int[] keys = new int[routeByKey.size()];
        int[] routes = new int[keys.length];
        int count = 0;
        for (Map.Entry<Integer, Integer> entry : routeByKey.entrySet()) {
            if (entry.getValue() != 0) {
                keys[count] = entry.getKey();
                routes[count++] = entry.getValue();
            }
        }
        Cases cases = new Cases(Arrays.copyOf(keys, count), Arrays.copyOf(routes, count));
        return new Inst(Op.SWITCH, Type.VOID, cases, selector);
    }

    private static void mergeCases(Inst branch, Set<Edge> merged, Block hub, Value[] arguments) {
        Block block = branch.block();
        List<Route> kept = new ArrayList<>();
        int[] newIndex = new int[block.edges().size()];
        for (int i = 0; i < newIndex.length; i++) {
            Edge edge = block.edge(i);
            newIndex[i] = merged.contains(edge) ? newIndex.length - merged.size() : kept.size();
            if (!merged.contains(edge)) {
                kept.add(new Route(edge.target(), List.of(edge.arguments())));
            }
        }
        Cases cases = branch.cases();
        int[] keys = new int[cases.size()];
        int[] edges = new int[keys.length];
        for (int i = 0; i < keys.length; i++) {
            keys[i] = cases.key(i);
            edges[i] = newIndex[cases.edge(i)];
        }
        Inst shorter = branch.copy(branch.operands());
        shorter.setPayload(new Cases(keys, edges));
        block.removeTerminator();
        block.append(shorter);
        for (Route route : kept) {
            block.addEdge(route.target, route.arguments.toArray(new Value[0]));
        }
        block.addEdge(hub, arguments);
    }
}
