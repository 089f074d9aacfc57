package dev.phin.transform.extract;

import dev.phin.analysis.Dominators;
import dev.phin.analysis.Liveness;
import dev.phin.analysis.Locks;
import dev.phin.ir.Block;
import dev.phin.ir.ClassUnit;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Use;
import dev.phin.ir.Value;
import dev.phin.transform.Cfg;
import dev.phin.transform.Cleanup;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Moves regions of one function into private synthetic methods of its class.
 *
 * <p>A region is any set of blocks: it may have several entries and exits, returns, loops, and handlers inside or
 * around it. {@link #survey} tells which can move. Those given to one {@link #extract} share their analyses, so the time
 * does not grow with their number. When done with the function, call {@link #finish}.
 */
public final class Extractor {
    /** A region with no more inputs than this gets them all as parameters. */
    public static final int MAX_INPUTS = CallingConvention.MAX_INPUTS;

    private final Function function;
    private final ExtractionLegality legality;
    private final TypeLegalizer legalizer;
    private final SpillArrays spillArrays;
    private final List<Function> made = new ArrayList<>();
    private boolean needsCover;

    public Extractor(Function function) {
        this.function = function;
        legality = new ExtractionLegality(function);
        legalizer = new TypeLegalizer(function);
        spillArrays = new SpillArrays(function);
    }

    /** Why no method of the class can have a helper, or null. */
    public static @Nullable Obstacle obstacleIn(ClassUnit owner) {
        return ExtractionLegality.of(owner);
    }

    /** Extracts a single region, which {@link Survey#judge} has allowed, and finishes. Returns the helper, if any. */
    public static @Nullable Function extract(Function function, List<Block> region) {
        Extractor extractor = new Extractor(function);
        List<Function> helpers = extractor.extract(List.of(region), extractor.survey());
        extractor.finish();
        return helpers.isEmpty() ? null : helpers.getFirst();
    }

    /** Must the instruction stay in this function? Give it a block of its own, and its neighbours can move. */
    public boolean isPinned(Inst inst) {
        return legality.of(inst) != null || (inst.op() == Op.NEW_ARRAY && spillArrays.isSpillArray(inst));
    }

    /** Does the function by now allocate arrays to carry values? */
    public boolean hasSpillArrays() {
        return !spillArrays.isEmpty();
    }

    public Survey survey() {
        return new Survey(function, legality, legalizer, spillArrays);
    }

    /**
     * Extracts regions that do not overlap and that the survey has allowed, adds their helpers to the class, and returns
     * those. A region stays after all in the rare case that preparing it, or another, raises an obstacle.
     */
    public List<Function> extract(List<List<Block>> regions, Survey survey) {
        return extract(regions, survey, true);
    }

    /** The same, where a region also stays if it turns out to need a spill array and that is not allowed. */
    public List<Function> extract(List<List<Block>> regions, Survey survey, boolean allowSpilling) {
        List<List<Block>> prepared = RegionNormalizer.prepare(function, regions, survey);
        Survey settled = survey();
        List<Call> calls = new ArrayList<>();
        Set<Block> moving = new HashSet<>();
        prepared.forEach(moving::addAll);
        for (List<Block> region : prepared) {
            Boundary boundary = new Boundary(region, settled);
            CallingConvention convention = boundary.obstacle == null ? new CallingConvention(boundary, settled) : null;
            boolean possible = convention != null && convention.obstacle == null && !boundary.dependsOn(moving);
            if (convention != null && possible && (allowSpilling || convention.cells.isEmpty())) {
                calls.add(new Call(boundary, convention, settled));
            }
        }
        Helpers declarer = new Helpers(function);
        Map<Value, Value> replacements = new LinkedHashMap<>();
        List<Function> helpers = new ArrayList<>();
        for (Call call : calls) {
            helpers.add(call.make(declarer, replacements));
        }
        spillArrays.seal();
        Cfg.removeUnreachable(function);
        reconnect(helpers, replacements);
        Cleanup.run(function);
        for (Function helper : helpers) {
            Cleanup.afterCuts(helper);
            function.owner().add(helper);
        }
        made.addAll(helpers);
        return helpers;
    }

    /**
     * Keeps variables in the spill arrays, so that no call passes them: those that the predicate accepts, of the values
     * that are merged somewhere or outlive their block. Returns whether there were any.
     */
    public boolean demoteVariables(Predicate<Value> wanted) {
        List<Value> values = new ArrayList<>();
        for (Block block : function.blocks()) {
            values.addAll(block.params());
            for (Inst inst = block.first(); inst != null; inst = inst.next()) {
                if (Liveness.leavesItsBlock(inst)) {
                    values.add(inst);
                }
            }
        }
        values.removeIf(
                value -> !VariableDemotion.isVariable(value) || spillArrays.isSpillArray(value) || !wanted.test(value));
        if (values.isEmpty() || !new Locks(function).areStructured()) {
            return false;
        }
        VariableDemotion.demote(function, values, spillArrays, legalizer);
        needsCover = true;
        return true;
    }

    /** Lets values of classes that may be missing cross as plain objects, where that is safe. Returns whether there were any. */
    public boolean eraseTypes() {
        boolean any = new Locks(function).areStructured() && TypeErasure.run(function, legalizer, spillArrays);
        needsCover |= any;
        return any;
    }

    /** Allocates the spill arrays only on the paths that need them, and covers their accesses under locks. */
    public void finish() {
        if (needsCover) {
            LockCover.cover(function, spillArrays);
            made.forEach(helper -> LockCover.cover(helper, spillArrays));
        }
        spillArrays.settle();
    }

    /** Points the function's uses of what has moved at the results of the calls. Other releases of it just go. */
    private void reconnect(List<Function> helpers, Map<Value, Value> replacements) {
        Dominators dominators = new Dominators(function);
        for (Function helper : helpers) {
            for (Block block : helper.blocks()) {
                for (Param param : block.params()) {
                    reconnect(param, replacements.get(param), dominators);
                }
                for (Inst inst = block.first(); inst != null; inst = inst.next()) {
                    reconnect(inst, replacements.get(inst), dominators);
                }
            }
        }
    }

    private void reconnect(Value moved, @Nullable Value result, Dominators dominators) {
        for (Use use = moved.firstUse(), next; use != null; use = next) {
            next = use.next();
            Block at = use.user().block();
            if (at.function() != function) {
                continue;
            }
            if (use.isRelease()
                    && (result == null || result instanceof Literal || !dominators.isAvailable(result, at))) {
                ((Inst) use.user()).remove();
            } else {
                use.set(Objects.requireNonNull(result, "a value left its function while it is still used"));
            }
        }
    }
}
