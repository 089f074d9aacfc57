package dev.phin.transform;

import dev.phin.analysis.Dominators;
import dev.phin.ir.Block;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Literal;
import dev.phin.ir.Param;
import dev.phin.ir.Use;
import dev.phin.ir.Value;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives each use of a value the definition that reaches it, after the value was copied or new paths were opened around
 * it. Parameters are added only where different definitions meet; a path with no definition supplies zero or null.
 *
 * <p>The time is linear in the blocks over which the value is live. The value must not be an uninitialized object.
 */
public final class SsaRepair {
    /** What the value is at some point: a definition, or a merge at the start of a block. */
    private static final class Source {
        final Block block;
        final List<Source> inputs = new ArrayList<>(2);
        final List<Source> readers = new ArrayList<>(2);

        @Nullable
        Value value;

        Source same = this;
        boolean isUndefined;

        Source(Block block, @Nullable Value value) {
            this.block = block;
            this.value = value;
        }

        Source resolve() {
            Source at = this;
            while (at.same != at) {
                at.same = at.same.same;
                at = at.same;
            }
            return at;
        }
    }

    private final Value original;
    private final IdentityHashMap<Block, Source> definitions = new IdentityHashMap<>(4);
    private final IdentityHashMap<Block, Source> starts = new IdentityHashMap<>();
    private final List<Source> merges = new ArrayList<>();

    public SsaRepair(Value original) {
        this.original = original;
        define(original.block(), original);
    }

    /** Repairs every value that has a use which it no longer dominates. Returns the parameters that were added. */
    public static List<Param> restoreDominance(Function function) {
        Dominators dominators = new Dominators(function);
        List<Value> broken = new ArrayList<>();
        for (Block block : function.blocks()) {
            for (Param param : block.params()) {
                if (!dominatesUses(param, dominators)) {
                    broken.add(param);
                }
            }
            for (Inst inst = block.first(); inst != null; inst = inst.next()) {
                if (!dominatesUses(inst, dominators)) {
                    broken.add(inst);
                }
            }
        }
        List<Param> added = new ArrayList<>();
        for (Value value : broken) {
            added.addAll(new SsaRepair(value).run());
        }
        return added;
    }

    /**
     * Says that from this block on another value stands for the original. It counts from where it is computed if that
     * is in the block, and else from the block's start. Its type must verify as the original's.
     */
    public SsaRepair define(Block block, Value value) {
        definitions.put(block, new Source(block, value));
        return this;
    }

    /** Rewrites the uses of the original, releases too. Returns the parameters that were added. */
    public List<Param> run() {
        List<Use> uses = original.uses();
        List<Source> reaching = new ArrayList<>(uses.size());
        for (Use use : uses) {
            reaching.add(use.user() instanceof Edge edge ? along(edge) : before((Inst) use.user()));
        }
        for (int i = 0; i < merges.size(); i++) {
            Source merge = merges.get(i);
            for (Edge edge : merge.block.predecessors()) {
                Source input = along(edge);
                merge.inputs.add(input);
                input.readers.add(merge);
            }
        }
        dropTrivialMerges();
        List<Param> added = addParams();
        for (int i = 0; i < uses.size(); i++) {
            uses.get(i).set(valueOf(reaching.get(i)));
        }
        return added;
    }

    private static boolean dominatesUses(Value value, Dominators dominators) {
        Block home = value.block();
        // A thrower's result starts on the normal edge, so its block's dominating the use is not enough.
        Block next = home.thrower() == value && !home.edges().isEmpty()
                ? home.edge(0).target()
                : null;
        for (Use use = value.firstUse(); use != null; use = use.next()) {
            Block at = use.user().block();
            if (at == home || !dominators.isReachable(at)) {
                continue;
            }
            boolean dominated = next == null
                    ? dominators.dominates(home, at)
                    : next.predecessors().size() == 1 && dominators.dominates(next, at);
            if (!dominated) {
                return false;
            }
        }
        return true;
    }

    private Source along(Edge edge) {
        Block block = edge.source();
        Source definition = definitions.get(block);
        boolean exists = definition != null && !(edge.isCatch() && block.thrower() == definition.value);
        return definition != null && exists ? definition : atStart(block);
    }

    private Source before(Inst user) {
        Block block = user.block();
        Source definition = definitions.get(block);
        if (definition == null) {
            return atStart(block);
        }
        if (definition.value instanceof Inst defining && defining != original && defining.block() == block) {
            for (Inst at = user; at != null; at = at.next()) {
                if (at == defining) {
                    return atStart(block);
                }
            }
        }
        return definition;
    }

    private Source atStart(Block block) {
        Source source = starts.get(block);
        if (source == null) {
            boolean undefined = block.predecessors().isEmpty();
            source = new Source(block, undefined ? Literal.zero(original.type()) : null);
            source.isUndefined = undefined;
            starts.put(block, source);
            if (!undefined) {
                merges.add(source);
            }
        }
        return source;
    }

    private void dropTrivialMerges() {
        List<Source> work = new ArrayList<>(merges);
        while (!work.isEmpty()) {
            Source merge = work.removeLast();
            Source only = merge.same == merge ? onlyInput(merge) : null;
            if (only != null) {
                merge.same = only;
                work.addAll(merge.readers);
                only.readers.addAll(merge.readers);
            }
        }
    }

    private static @Nullable Source onlyInput(Source merge) {
        Source only = null;
        for (Source input : merge.inputs) {
            Source source = input.resolve();
            if (source == merge || source == only) {
                continue;
            }
            if (only == null) {
                only = source;
            } else if (only.value == null || source.value == null || !only.value.sameAs(source.value)) {
                return null;
            }
        }
        return only;
    }

    private List<Param> addParams() {
        merges.removeIf(merge -> merge.same != merge);
        List<Param> added = new ArrayList<>(merges.size());
        for (Source merge : merges) {
            Param param = merge.block.addParam(original.type());
            param.nameLike(original);
            merge.value = param;
            added.add(param);
        }
        boolean misleads = false;
        for (Source merge : merges) {
            List<Edge> edges = merge.block.predecessors();
            for (int i = 0; i < edges.size(); i++) {
                Source input = merge.inputs.get(i).resolve();
                edges.get(i).addArgument(valueOf(input));
                misleads |= valueOf(input).isAliased() || input.isUndefined;
            }
        }
        // What a path without a definition supplies is no value of the variable.
        for (int i = 0; misleads && i < added.size(); i++) {
            added.get(i).markAliased();
        }
        return added;
    }

    private static Value valueOf(Source source) {
        return Objects.requireNonNull(source.resolve().value);
    }
}
