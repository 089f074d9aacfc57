package dev.phin.pass.lowerswitch;

import dev.phin.ir.Block;
import dev.phin.ir.Cases;
import dev.phin.ir.Condition;
import dev.phin.ir.Edge;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Type;
import dev.phin.ir.Value;
import dev.phin.pass.lowerswitch.Clusters.Cluster;
import dev.phin.stack.Costs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A choice by one int, read from a switch or from a chain of comparisons, that can be written anew in any form. */
final class Dispatch {
    /** Where an edge leads. It outlives the edge. */
    private static final class Destination {
        final Block target;
        final Value[] arguments;

        Destination(Block target, Value... arguments) {
            this.target = target;
            this.arguments = arguments;
        }

        @Override
        public boolean equals(@Nullable Object object) {
            if (!(object instanceof Destination other) || target != other.target) {
                return false;
            }
            for (int i = 0; i < arguments.length; i++) {
                if (!arguments[i].sameAs(other.arguments[i])) {
                    return false;
                }
            }
            return true;
        }

        @Override
        public int hashCode() {
            int hash = target.id();
            for (Value value : arguments) {
                hash = 31 * hash + value.sameHash();
            }
            return hash;
        }
    }

    private final Block head;
    private final Value value;
    private final int line;

    /** The default comes first. */
    private final List<Destination> destinations = new ArrayList<>();

    private final int[] keys;
    private final int[] numbers;
    private Block current;

    /** The head's terminator is the first test. Keys that go where the default does are left out. */
    Dispatch(Block head, Map<Integer, Edge> sortedCases, Edge otherwise) {
        this.head = head;
        value = head.terminator().operand(0);
        line = head.terminator().line();
        current = head;
        Map<Destination, Integer> known = new HashMap<>();
        number(otherwise, known);
        int[] allKeys = new int[sortedCases.size()];
        int[] allNumbers = new int[allKeys.length];
        int count = 0;
        for (Map.Entry<Integer, Edge> entry : sortedCases.entrySet()) {
            allKeys[count] = entry.getKey();
            allNumbers[count] = number(entry.getValue(), known);
            count += allNumbers[count] == 0 ? 0 : 1;
        }
        keys = Arrays.copyOf(allKeys, count);
        numbers = Arrays.copyOf(allNumbers, count);
    }

    private int number(Edge edge, Map<Destination, Integer> known) {
        Destination destination = new Destination(edge.target(), edge.arguments());
        Integer number = known.putIfAbsent(destination, destinations.size());
        if (number != null) {
            return number;
        }
        destinations.add(destination);
        return destinations.size() - 1;
    }

    Clusters cluster(int budget) {
        return new Clusters(keys, numbers, Costs.push(value), budget);
    }

    /** Replaces the head's terminator. The test that leads to {@code following} comes last, to fall into that. */
    void write(Clusters clusters, @Nullable Block following) {
        List<Cluster> order = new ArrayList<>();
        List<Cluster> late = new ArrayList<>();
        List<Cluster> switches = new ArrayList<>();
        for (Cluster cluster : clusters.best()) {
            boolean fallsThrough = destinations.get(numbers[cluster.end() - 1]).target == following;
            (cluster.kind() == Clusters.Kind.SWITCH ? switches : fallsThrough ? late : order).add(cluster);
        }
        order.addAll(late);
        order.addAll(switches);
        head.removeTerminator();
        for (Cluster cluster : order) {
            Block next = head.function().addBlockAfter(current);
            switch (cluster.kind()) {
                case KEY -> branch(Condition.EQ, value, keys[cluster.start()], destinationOf(cluster), next);
                case RANGE -> {
                    check(Condition.LT, value, keys[cluster.start()], new Destination(next));
                    branch(Condition.LE, value, keys[cluster.end() - 1], destinationOf(cluster), next);
                }
                case BITS -> writeBits(cluster, clusters, next);
                case SWITCH -> writeSwitch(cluster, clusters, next);
            }
            current = next;
        }
        current.jump(destinations.getFirst().target, destinations.getFirst().arguments);
    }

    private Destination destinationOf(Cluster cluster) {
        return destinations.get(numbers[cluster.start()]);
    }

    private void writeBits(Cluster cluster, Clusters clusters, Block next) {
        int base = clusters.base(cluster);
        Value offset = base == 0 ? value : add(Op.SUB, Type.INT, value, Literal.of(base));
        int shift = Integer.numberOfTrailingZeros(clusters.wordSize(cluster));
        check(Condition.NE, add(Op.USHR, Type.INT, offset, Literal.of(shift)), 0, new Destination(next));
        for (int number : clusters.destinationsOf(cluster)) {
            Literal mask = clusters.mask(cluster, number);
            Value bits = add(Op.USHR, mask.type(), mask, value);
            bits = mask.isInt() ? bits : add(Op.CONVERT, Type.INT, bits);
            check(Condition.NE, add(Op.AND, Type.INT, bits, Literal.of(1)), 0, destinations.get(number));
        }
        current.jump(next);
    }

    private void writeSwitch(Cluster cluster, Clusters clusters, Block next) {
        current.addEdge(next);
        int[] edgeByNumber = new int[destinations.size()];
        for (int number : clusters.destinationsOf(cluster)) {
            edgeByNumber[number] = current.edges().size();
            current.addEdge(destinations.get(number).target, destinations.get(number).arguments);
        }
        int[] edges = new int[cluster.end() - cluster.start()];
        for (int i = 0; i < edges.length; i++) {
            edges[i] = edgeByNumber[numbers[cluster.start() + i]];
        }
        Cases cases = new Cases(Arrays.copyOfRange(keys, cluster.start(), cluster.end()), edges);
        current.append(new Inst(Op.SWITCH, Type.VOID, cases, value).atLine(line));
    }

    /** Leaves for a destination if the condition holds, and else goes on in a new block. */
    private void check(Condition condition, Value left, int right, Destination destination) {
        Block next = head.function().addBlockAfter(current);
        branch(condition, left, right, destination, next);
        current = next;
    }

    private void branch(Condition condition, Value left, int right, Destination destination, Block otherwise) {
        current.append(new Inst(Op.IF, Type.VOID, condition, left, Literal.of(right)).atLine(line));
        current.addEdge(destination.target, destination.arguments);
        current.addEdge(otherwise);
    }

    private Inst add(Op op, Type type, Value... operands) {
        return current.append(new Inst(op, type, null, operands).atLine(line));
    }
}
