package dev.phin.transform;

import dev.phin.ir.Block;
import dev.phin.ir.Cases;
import dev.phin.ir.Condition;
import dev.phin.ir.Edge;
import dev.phin.ir.Inst;
import dev.phin.ir.Op;
import dev.phin.ir.Type;
import dev.phin.ir.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;

/** Where an edge leads, kept apart from the edge so that it outlives its branch. */
public record Way(Block target, List<Value> arguments, int line) {
    public Way(Block target) {
        this(target, List.of(), Inst.NO_LINE);
    }

    public static Way of(Edge edge) {
        return new Way(edge.target(), List.of(edge.arguments()), edge.line());
    }

    private Edge addTo(Block source) {
        Edge edge = source.addEdge(target, arguments.toArray(Value[]::new));
        edge.setLine(line);
        return edge;
    }

    /** Ends a block with a switch that takes this way by default. */
    public void endWithSwitch(Block block, Value key, SortedMap<Integer, Way> cases, int switchLine) {
        Map<Way, Integer> edges = new LinkedHashMap<>(Map.of(this, 0));
        int[] keys = cases.keySet().stream().mapToInt(Integer::intValue).toArray();
        int[] taken = cases.values().stream()
                .mapToInt(way -> edges.computeIfAbsent(way, _ -> edges.size()))
                .toArray();
        Inst end = edges.size() == 1
                ? new Inst(Op.GOTO, Type.VOID, null)
                : new Inst(Op.SWITCH, Type.VOID, new Cases(keys, taken), key);
        block.append(end.atLine(switchLine));
        edges.keySet().forEach(way -> way.addTo(block));
    }

    /** Ahead of an instruction, goes this way if a condition holds. Returns the new edge. */
    public Edge takeIf(Condition condition, Value left, Value right, Inst next) {
        Block head = next.block();
        Block rest = head.splitBefore(next);
        head.removeTerminator();
        head.append(new Inst(Op.IF, Type.VOID, condition, left, right).atLine(next.line()));
        Edge edge = addTo(head);
        head.addEdge(rest);
        return edge;
    }
}
