package dev.phin.transform.lookup;

import dev.phin.analysis.Dominators;
import dev.phin.analysis.Loops;
import dev.phin.ir.Block;
import dev.phin.ir.Cases;
import dev.phin.ir.Condition;
import dev.phin.ir.Edge;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Value;
import dev.phin.transform.Builder;
import dev.phin.transform.TailDuplication;
import dev.phin.transform.Way;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Puts a table ahead of a switch whose cases mostly test one character and do nothing, as those of a lexer do that
 * simulates a nondeterministic automaton. An idle case then costs one load, and not a jump and a call.
 */
final class CaseFilter {
    /** The keys must fill this part of their span. */
    private static final int SPARSEST = 16;

    /** A wider span would leave room for too few classes of characters. */
    private static final int WIDEST = Table.LONGEST / 4;

    private CaseFilter() {}

    /** Returns whether it pays for the block's switch. */
    static boolean insert(Block block, Dominators dominators) {
        Inst dispatch = block.terminator();
        Cases cases = dispatch.cases();
        Subject subject =
                cases.span() <= Math.min(SPARSEST * cases.size(), WIDEST) ? Subject.of(block, dominators) : null;
        if (subject == null) {
            return false;
        }
        List<BitSet> idle = block.edges().stream()
                .map(new IdleCases(block, subject, dominators)::of)
                .toList();

        if (idle.stream().mapToInt(BitSet::cardinality).sum() < idle.size() * IdleCases.VALUES / 2) {
            return false;
        }
        IdleTable table = new IdleTable(cases, idle);
        Way skip = Way.of(block.edge(0));
        Loops loops = new Loops(block.function());
        boolean copiesEnd = endsRound(skip.target(), loops) && !dominators.dominates(skip.target(), block);

        Builder early = Builder.before(aheadOfLoops(block, subject.value(), dominators, loops));
        Value value = subject.value() != null ? subject.value() : subject.reread(early);
        IdleTable.Row row = table.rowOf(early, value);
        Builder builder = Builder.before(dispatch);
        Value match = table.lookUp(builder, row, dispatch.operand(0));
        Edge skipping;
        if (subject.value() == null || subject.read() == null) {
            skipping = skip.takeIf(Condition.NE, match, Literal.of(0), dispatch);
        } else {
            // The field may have changed since the value was read from it.
            Inst now = subject.reread(builder.when(Condition.NE, match, Literal.of(0)));
            skipping = skip.takeIf(Condition.EQ, now, value, now.block().terminator());
        }
        if (copiesEnd) {
            // With a back edge of their own, C2 makes the idle rounds an inner loop, whose values stay in registers.
            TailDuplication.copy(skip.target(), List.of(skipping));
        }
        return true;
    }

    private static boolean endsRound(Block block, Loops loops) {
        return TailDuplication.canCopy(block) && block.edges().stream().anyMatch(loops::isBackEdge);
    }

    /** A place ahead of the loops around the switch in which the value does not change. */
    private static Inst aheadOfLoops(Block block, @Nullable Value value, Dominators dominators, Loops loops) {
        Inst place = block.terminator();
        for (Block loop = loops.innermost(block); value != null && loop != null; loop = loops.parent(loop)) {
            Block ahead = Objects.requireNonNull(dominators.parent(loop));
            // What follows a thrower does not run on the way through its handlers.
            Inst last = Objects.requireNonNullElse(ahead.thrower(), ahead.terminator());
            if (last == value || !dominators.dominates(ahead, block) || !dominators.isAvailable(value, ahead)) {
                break;
            }
            place = last;
        }
        return place;
    }
}
