package dev.phin.cli.view;

import dev.phin.analysis.Loops;
import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Op;
import dev.phin.ir.text.IrPrinter;
import dev.phin.ir.text.Names;
import dev.phin.ir.text.Syntax;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A function's control flow in Graphviz's language, one statement for each block and edge.
 *
 * @param nodes by block label, in order
 */
public record Graph(String name, Map<String, String> nodes, List<Arrow> edges) {
    /** An edge between the blocks with these labels. */
    public record Arrow(String from, String to, String dot) {}

    static final String STYLE = """
              graph [nodesep=0.2, ranksep=0.25, bgcolor=transparent];
              node [shape=box, style=rounded, fontname=Courier, fontsize=10, margin="0.1,0.05", height=0.25, width=0.4];
              edge [fontname=Courier, fontsize=9, arrowsize=0.6];
            """;

    private static final int LINE_WIDTH = 120;
    private static final int BRIEF_WIDTH = 20;

    /** A file for Graphviz, in which each block shows its instructions. */
    public static String dot(Function function, Names names) {
        Graph graph = of(function, names, false);
        StringBuilder out = new StringBuilder("digraph " + quote(Syntax.escape(function.toString()), 1000) + " {\n");
        out.append(STYLE.replace(", bgcolor=transparent", ""));
        graph.nodes().values().forEach(node -> out.append("  " + node + "\n"));
        graph.edges().forEach(edge -> out.append("  " + edge.dot() + "\n"));
        return out.append("}\n").toString();
    }

    /** A brief graph shows only how each block ends. */
    static Graph of(Function function, Names names, boolean brief) {
        Loops loops = new Loops(function);
        List<List<String>> texts = blockTexts(IrPrinter.print(function, names));
        Graph graph = new Graph(function.name(), new LinkedHashMap<>(), new ArrayList<>());
        for (Block block : function.blocks()) {
            String name = names.of(block);
            List<String> lines = texts.get(graph.nodes.size());
            String label = brief ? quote(name, LINE_WIDTH) + ending(block, lines) : leftAligned(lines);
            graph.nodes.put(name, quote(name, Integer.MAX_VALUE) + " [label=" + label + look(block, loops) + "];");
            for (int i = 0; i < block.successorCount(); i++) {
                Edge edge = block.successor(i);
                String to = names.of(edge.target());
                String ends = quote(name, Integer.MAX_VALUE) + " -> " + quote(to, Integer.MAX_VALUE);
                String text = quote(label(edge, i), BRIEF_WIDTH);
                graph.edges.add(new Arrow(name, to, ends + " [label=" + text + look(edge, loops) + "];"));
            }
        }
        return graph;
    }

    /** The lines of each block, which starts at a label: the only kind of line that is flush left and ends in a colon. */
    private static List<List<String>> blockTexts(String listing) {
        List<List<String>> blocks = new ArrayList<>();
        for (String line : listing.lines().toList()) {
            if (!line.startsWith(" ") && line.endsWith(":")) {
                blocks.add(new ArrayList<>(List.of(line)));
            } else if (line.startsWith(" ") && !blocks.isEmpty()) {
                blocks.getLast().add(line);
            }
        }
        return blocks;
    }

    private static String ending(Block block, List<String> lines) {
        if (block.terminator().op() == Op.GOTO) {
            return "";
        }
        String text = lines.get(block.insts().size()).strip().replaceFirst("( then .*| @\\d+)$", "");
        return " + \"\\n\" + " + quote(text, BRIEF_WIDTH);
    }

    private static String leftAligned(List<String> lines) {
        List<String> parts = new ArrayList<>();
        for (String line : lines) {
            parts.add(quote(line, LINE_WIDTH) + " + \"\\l\"");
        }
        return String.join("\n    + ", parts);
    }

    private static String look(Block block, Loops loops) {
        if (block.isLanding()) {
            return ", class=\"catch\", color=firebrick";
        }
        String header = loops.isHeader(block) ? ", penwidth=2" : "";
        return loops.depth(block) == 0
                ? ""
                : ", class=\"loop\", color=royalblue, style=\"rounded,filled\", fillcolor=aliceblue" + header;
    }

    private static String look(Edge edge, Loops loops) {
        if (edge.isCatch()) {
            return ", class=\"catch\", color=firebrick, fontcolor=firebrick, style=dashed";
        }
        return loops.isBackEdge(edge) ? ", class=\"loop\", color=royalblue, penwidth=1.5" : "";
    }

    private static String label(Edge edge, int index) {
        if (edge.isCatch()) {
            String type = Objects.requireNonNullElse(edge.catchType(), "any");
            return Syntax.escape(type.substring(type.lastIndexOf('/') + 1));
        }
        Inst terminator = edge.source().terminator();
        if (terminator.op() != Op.SWITCH) {
            return terminator.op() == Op.GOTO ? "" : index == 0 ? " yes" : " no";
        }
        List<String> keys = new ArrayList<>(index == 0 ? List.of("default") : List.of());
        for (int i = 0; i < terminator.cases().size(); i++) {
            if (terminator.cases().edge(i) == index) {
                keys.add(Integer.toString(terminator.cases().key(i)));
            }
        }
        return " " + String.join(",", keys);
    }

    /** Graphviz gives a meaning to backslashes and to entities, and refuses very long strings. */
    private static String quote(String text, int width) {
        String cut = text.length() > width ? text.substring(0, width - 3) + "..." : text;
        return '"' + cut.replace("\\", "\\\\").replace("\"", "\\\"").replace("&", "&amp;") + '"';
    }
}
