package dev.phin.pass.outline;

import dev.phin.ir.Access;
import dev.phin.ir.Element;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Payload;
import dev.phin.stack.Prices;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Groups the runs of a class by a hash of their shape, in time linear in its size. */
final class Repeats {
    private static final int LONGEST = 32;

    /** Less code cannot pay for its call. */
    private static final int SMALLEST = 10;

    private static final long MIX = 0x9E3779B97F4A7C15L;

    private static final class Group {
        final List<Run> runs = new ArrayList<>(2);
        int bytesSpared;

        /** How many of the runs do not overlap, and where the first of those starts. */
        int apart;

        int front = Integer.MAX_VALUE;

        /** They come from the back. */
        void add(Run run) {
            runs.add(run);
            if (run.end <= front) {
                front = run.start;
                apart++;
            }
        }

        int promise() {
            return (apart - 1) * bytesSpared;
        }
    }

    private final List<@Nullable OutlinableInst> outlinables = new ArrayList<>();
    private final Map<Long, Group> groups = new LinkedHashMap<>();

    /** By instruction: a hash of its instruction alone. */
    private final int[] tokens;

    Repeats(List<Function> functions) {
        for (Function function : functions) {
            OutlinableInsts.collect(function, outlinables);
        }
        tokens = new int[outlinables.size()];
        Map<Long, Integer> pairCounts = new HashMap<>();
        for (int i = 0; i < tokens.length; i++) {
            OutlinableInst outlinable = outlinables.get(i);
            tokens[i] = outlinable == null ? 0 : token(outlinable.inst());
            if (outlinable != null && i > 0) {
                pairCounts.put(pair(i), pairCounts.getOrDefault(pair(i), 0) + 1);
            }
        }
        // A run can repeat only as far as each pair of neighbours in it does.
        for (int start = tokens.length - 1, end = start; start >= 0; start--) {
            if (start + 1 < tokens.length && pairCounts.getOrDefault(pair(start + 1), 0) < 2) {
                end = start + 1;
            }
            if (outlinables.get(start) != null && end - start > 1) {
                addRuns(start, Math.min(end, start + LONGEST));
            }
        }
    }

    /** The groups that might pay, each with its runs in order. */
    List<List<Run>> bestFirst() {
        List<Group> promising = new ArrayList<>();
        for (Group group : groups.values()) {
            if (group.promise() > Prices.METHOD) {
                Collections.reverse(group.runs);
                promising.add(group);
            }
        }
        promising.sort((a, b) -> Integer.compare(b.promise(), a.promise()));
        List<List<Run>> runs = new ArrayList<>();
        for (Group group : promising) {
            runs.add(group.runs);
        }
        return runs;
    }

    private long pair(int second) {
        return ((long) tokens[second - 1] << 32) ^ (tokens[second] * MIX);
    }

    private static int token(Inst inst) {
        Payload payload = inst.payload();
        int content = payload instanceof Element element ? element.name().hashCode() : Objects.hashCode(payload);
        return (inst.op().name().hashCode() * 31 + content) * 31 + inst.type().hashCode();
    }

    private void addRuns(int start, int limit) {
        OutlinableInst first = Objects.requireNonNull(outlinables.get(start));
        Shape shape = new Shape(first.self());
        long hash = (first.self() == null ? 0L : 1L)
                + (first.inst().block().function().access() & Access.STRICT);
        boolean worthACall = first.isCold();
        for (int end = start; end < limit; end++) {
            Inst inst = Objects.requireNonNull(outlinables.get(end)).inst();
            int known = shape.wiring.size();
            shape.add(inst);
            hash = (hash + tokens[end]) * MIX;
            for (int i = known; i < shape.wiring.size(); i++) {
                hash = (hash ^ (hash >>> 29) ^ shape.wiring.get(i)) * MIX;
            }
            // Arithmetic that may be hot stays where the JIT need not inline it back.
            worthACall |= inst.op().isCall();
            if (worthACall && shape.bytes >= SMALLEST && shape.isClosed()) {
                Group group = groups.computeIfAbsent(hash + shape.resultIndex(), key -> new Group());
                group.add(new Run(outlinables, start, end + 1));
                group.bytesSpared = shape.bytes - Prices.JUMP - shape.inputs.size() - shape.literals.size();
            }
        }
    }
}
