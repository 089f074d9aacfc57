package dev.phin.pass.scalar;

import dev.phin.analysis.Loops;
import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Param;
import dev.phin.ir.Use;
import dev.phin.ir.Value;
import dev.phin.pass.Context;
import dev.phin.pass.Pass;
import dev.phin.pass.Policy;
import dev.phin.stack.Costs;
import dev.phin.stack.Prices;
import dev.phin.transform.Cleanup;
import dev.phin.transform.Cloner;
import dev.phin.transform.TailDuplication;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * Sends an edge whose arguments decide its target's branch straight to where that leads, with a copy of the
 * instructions that it skips. This undoes materialized booleans and the second half of a {@code switch} on strings.
 *
 * <p>Threading into a loop would make it irreducible, except along its only entry: that moves the first test of
 * {@code for (i = 0; i < 8; i++)} to the bottom, where it replaces the jump back.
 */
public final class JumpThread implements Pass {

    private static final int MAX_ROUNDS = 4;

    /** An edge, the edge that it decides on, and the bytes saved by joining them. */
    private record Shortcut(Edge in, Edge out, int gain, int copied) {}

    @Override
    public String name() {
        return "jump-thread";
    }

    @Override
    public String description() {
        return "bypasses a branch on the paths that decide it";
    }

    @Override
    public void run(Function function, Context context) {
        for (int round = 0; round < MAX_ROUNDS && sweep(function, context); round++) {
            Cleanup.afterCuts(function);
        }
    }

    private static boolean sweep(Function function, Context context) {
        List<Block> blocks = function.blocks();
        List<Block> candidates = new ArrayList<>(0);
        List<Block> above = new ArrayList<>(0);
        // Where a variable's test is bypassed, the code no longer nests in a way that decompilers can follow.
        Policy policy = context.policy();
        boolean keepsFlags =
                !policy.forSize() && function.inputSize() > 0 && function.inputSize() <= policy.splitLimit();
        for (int i = 1; i < blocks.size(); i++) {
            if (isCandidate(blocks.get(i), keepsFlags)
                    && !shortcuts(blocks.get(i), blocks.get(i - 1)).isEmpty()) {
                candidates.add(blocks.get(i));
                above.add(blocks.get(i - 1));
            }
        }
        if (candidates.isEmpty()) {
            return false;
        }
        Loops loops = new Loops(function);
        // The loops and the gains were worked out for the old graph, so each block takes part in one change a round.
        Set<Block> touched = Collections.newSetFromMap(new IdentityHashMap<>());
        for (int i = 0; i < candidates.size(); i++) {
            Block block = candidates.get(i);
            List<Shortcut> shortcuts = touched.contains(block) ? List.of() : shortcuts(block, above.get(i));
            int gain = loops.isHeader(block) ? rotate(block, shortcuts, loops) : choose(block, shortcuts);
            if (gain > 0) {
                for (Shortcut shortcut : shortcuts) {
                    touched.add(shortcut.in().source());
                    touched.add(shortcut.out().target());
                }
                TailDuplication.copy(block, shortcuts.stream().map(Shortcut::in).toList());
                context.changed(function, gain);
            }
        }
        return !touched.isEmpty();
    }

    private static boolean isCandidate(Block block, boolean keepsFlags) {
        if (block.params().isEmpty() || block.predecessors().size() < 2 || !TailDuplication.canCopy(block)) {
            return false;
        }
        for (Param param : block.params()) {
            if (keepsFlags && param.variable() != null) {
                return false;
            }
        }
        return true;
    }

    private static List<Shortcut> shortcuts(Block block, Block above) {
        List<Shortcut> shortcuts = new ArrayList<>(0);
        for (Edge in : block.predecessors()) {
            Cloner cloner = new Cloner();
            cloner.enter(block, in.arguments());
            int copied = 0;
            for (Inst inst = block.first(); inst != null && inst.next() != null; inst = inst.next()) {
                copied += cloner.fold(inst) ? 0 : Prices.withOperands(inst);
            }
            Edge out = cloner.edgeTaken(block);
            if (out != null && out.target() != block && !passesOwnValue(in)) {
                int gain = deadLiterals(in);
                boolean isJump = in.source().edges().size() == 1;
                int jumps = !isJump ? gain > 0 && copied == 0 ? 1 : 0 : in.source() == above ? -1 : 0;
                shortcuts.add(new Shortcut(in, out, gain + jumps * Prices.JUMP - copied, copied));
            }
        }
        return shortcuts;
    }

    private static boolean passesOwnValue(Edge edge) {
        for (Value argument : edge.arguments()) {
            if (!(argument instanceof Literal) && argument.block() == edge.target()) {
                return true;
            }
        }
        return false;
    }

    /** The bytes that the edge spends on literals which nothing after its target needs. */
    private static int deadLiterals(Edge edge) {
        int bytes = 0;
        for (Param param : edge.target().params()) {
            if (edge.argument(param.index()) instanceof Literal literal && !outlivesBlock(param)) {
                bytes += Costs.push(literal) + (param.variable() == null ? 0 : Prices.LOCAL);
            }
        }
        return bytes;
    }

    private static boolean outlivesBlock(Value value) {
        for (Use use = value.firstUse(); use != null; use = use.next()) {
            if (use.user().block() != value.block() || use.user() instanceof Edge) {
                return true;
            }
        }
        return false;
    }

    /** Leaves the shortcuts that are worth taking in the list, and returns their gain. */
    private static int choose(Block block, List<Shortcut> shortcuts) {
        int gain = 0;
        if (shortcuts.size() == block.predecessors().size()) {
            for (Inst inst = block.first(); inst != null; inst = inst.next()) {
                gain += Prices.withOperands(inst);
            }
            for (Shortcut shortcut : shortcuts) {
                gain += shortcut.gain();
            }
        }
        if (gain <= 0 && !shortcuts.isEmpty()) {
            shortcuts.removeIf(shortcut -> shortcut.gain() <= 0);
            gain = 0;
            for (Shortcut shortcut : shortcuts) {
                gain += shortcut.gain();
            }
        }
        return gain;
    }

    private static int rotate(Block header, List<Shortcut> shortcuts, Loops loops) {
        if (shortcuts.size() != 1 || header.predecessors().size() != 2 || loops.isIrreducible(header)) {
            return 0;
        }
        Shortcut entry = shortcuts.getFirst();
        Edge back = header.predecessors().get(header.predecessors().getFirst() == entry.in() ? 1 : 0);
        Block body = entry.out().target();
        boolean pays = entry.copied() == 0
                && header.edges().size() == 2
                && back.source().successorCount() == 1
                && body.predecessors().size() == 1
                && loops.isBackEdge(back)
                && loops.contains(header, body)
                && !loops.contains(
                        header,
                        header.edge(header.edge(0) == entry.out() ? 1 : 0).target());
        return pays ? Prices.JUMP : 0;
    }
}
