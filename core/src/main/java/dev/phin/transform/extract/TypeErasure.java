package dev.phin.transform.extract;

import dev.phin.analysis.Dominators;
import dev.phin.analysis.Liveness;
import dev.phin.analysis.Locks;
import dev.phin.ir.Block;
import dev.phin.ir.Constant;
import dev.phin.ir.Demands;
import dev.phin.ir.Edge;
import dev.phin.ir.Function;
import dev.phin.ir.Hierarchy;
import dev.phin.ir.Inst;
import dev.phin.ir.Member;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Type;
import dev.phin.ir.Use;
import dev.phin.ir.Value;
import dev.phin.transform.Cfg;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Lets values whose class may be missing or inaccessible travel as plain objects, by casting them back at each use at
 * which a cast changes nothing:
 *
 * <ul>
 *   <li>On every path to the use, the method has already used the type as a class, or the value as its instance.
 *   <li>The value is the receiver of a member of that type. The use itself then resolves the type, and fails as the
 *       cast does. An object that lacks an interface gets the error that the call would have thrown.
 * </ul>
 *
 * Any other use keeps the typed value, and so stays with it.
 */
final class TypeErasure {
    private static final Type FAILED_CAST = Type.reference("java/lang/ClassCastException");
    private static final Type LACKS_INTERFACE = Type.reference("java/lang/IncompatibleClassChangeError");

    private record Cast(Type type, boolean mayLackInterface) {}

    private final Function function;
    private final TypeLegalizer legalizer;
    private final SpillArrays spillArrays;
    private final Set<Value> confined = new LinkedHashSet<>();
    private final IdentityHashMap<Use, Cast> casts = new IdentityHashMap<>();

    private TypeErasure(Function function, TypeLegalizer legalizer, SpillArrays spillArrays) {
        this.function = function;
        this.legalizer = legalizer;
        this.spillArrays = spillArrays;
    }

    /** Returns whether there was anything to erase. */
    static boolean run(Function function, TypeLegalizer legalizer, SpillArrays spillArrays) {
        TypeErasure erasure = new TypeErasure(function, legalizer, spillArrays);
        erasure.findConfined();
        erasure.findCasts();
        erasure.eraseMerges();
        for (Value value : erasure.confined) {
            erasure.erase(value);
        }
        return !erasure.confined.isEmpty();
    }

    private void findConfined() {
        for (Block block : function.blocks()) {
            List<Value> values = new ArrayList<>(block.params());
            values.addAll(block.insts());
            for (Value value : values) {
                boolean isArgument = value instanceof Param && block.isEntry();
                if (value.type().kind() == Type.Kind.REFERENCE
                        && ((value instanceof Param && !isArgument) || Liveness.leavesItsBlock(value))
                        && legalizer.fromObject(value) == TypeLegalizer.Return.IMPOSSIBLE
                        && !(isArgument && legalizer.canPass(value))) {
                    confined.add(value);
                }
            }
        }
    }

    private void findCasts() {
        Dominators dominators = new Dominators(function);
        // By class or by value: the last proof that was met. In this order no earlier one can dominate the block.
        Map<Object, Inst> proofs = new HashMap<>();
        Map<Inst, List<Use>> uses = new HashMap<>();
        for (Value value : confined) {
            for (Use use : value.uses()) {
                if (use.user() instanceof Inst user && needsType(use)) {
                    uses.computeIfAbsent(user, _ -> new ArrayList<>(1)).add(use);
                }
            }
        }
        for (Block block : dominators.preorder()) {
            Predicate<Object> isProved =
                    key -> proofs.containsKey(key) && dominators.isAvailable(proofs.get(key), block);
            for (Inst inst = block.first(); inst != null; inst = inst.next()) {
                for (Use use : uses.getOrDefault(inst, List.of())) {
                    Type type = use.value().type();
                    if (isProved.test(use.value()) || isProved.test(type.innermost())) {
                        casts.put(use, new Cast(type, false));
                    } else if (use.index() == 0 && inst.op().hasReceiver()) {
                        findReceiverCast(inst, use);
                    }
                }
                if (inst.op().hasReceiver() && inst.op() != Op.INIT && inst.op() != Op.INVOKE_SPECIAL) {
                    Type owner = Type.reference(inst.member().owner());
                    boolean isClass = inst.op() != Op.INVOKE_INTERFACE;
                    Object proved = isClass ? owner : inst.operand(0);
                    if ((isClass || inst.operand(0).type().equals(owner)) && !isProved.test(proved)) {
                        proofs.put(proved, inst);
                    }
                }
            }
        }
    }

    private void findReceiverCast(Inst inst, Use use) {
        Type owner = Type.reference(inst.member().owner());
        Hierarchy hierarchy = function.owner().hierarchy();
        boolean onInterface = inst.op() == Op.INVOKE_INTERFACE;
        boolean fits = inst.op() != Op.INVOKE_SPECIAL
                && !owner.isArray()
                && (owner.equals(use.value().type()) || owner.equals(Demands.of(use)));
        if (fits
                && (!onInterface
                        || (FAILED_CAST.verifiesAs(Type.THROWABLE, hierarchy)
                                && LACKS_INTERFACE.verifiesAs(Type.THROWABLE, hierarchy)))) {
            casts.put(use, new Cast(owner, onInterface));
        }
    }

    /** Makes an {@code Object} of each merge whose uses can all do with one. */
    private void eraseMerges() {
        Set<Param> merges = new HashSet<>();
        for (Value value : confined) {
            // The inferring verifier would load the class where it meets Object, and a parameter keeps its declared
            // type.
            if (value instanceof Param param
                    && !param.block().isEntry()
                    && !function.owner().isInferred()
                    && (param.variable() == null || !param.variable().isParameter())) {
                merges.add(param);
            }
        }
        for (List<Param> work = new ArrayList<>(merges); !work.isEmpty(); ) {
            Param merge = work.removeLast();
            if (merges.contains(merge) && !merge.uses().stream().allMatch(use -> takesObject(use, merges))) {
                merges.remove(merge);
                for (Edge edge : merge.block().predecessors()) {
                    if (edge.argument(merge.index()) instanceof Param source) {
                        work.add(source);
                    }
                }
            }
        }
        merges.forEach(merge -> merge.setType(Type.OBJECT));
    }

    private boolean takesObject(Use use, Set<Param> merges) {
        return !needsType(use)
                || casts.containsKey(use)
                || (use.user() instanceof Edge edge
                        && merges.contains(edge.target().params().get(use.index())));
    }

    private boolean needsType(Use use) {
        Type demand = Demands.of(use);
        return demand == null
                || (use.user() instanceof Edge && function.owner().isInferred())
                || !Type.OBJECT.verifiesAs(demand, function.owner().hierarchy());
    }

    private void erase(Value value) {
        for (Use use : value.uses()) {
            Cast cast = casts.get(use);
            if (cast != null) {
                insert(cast, use);
            }
        }
        if (value.uses().stream().anyMatch(this::isUntyped)
                && legalizer.fromObject(value) == TypeLegalizer.Return.IMPOSSIBLE) {
            Value copy = copyAsObject(value);
            value.uses().stream()
                    .filter(use -> use.user() != copy && isUntyped(use))
                    .forEach(use -> use.set(copy));
        }
    }

    private boolean isUntyped(Use use) {
        return !use.isRelease() && !needsType(use) && !isLocking(use);
    }

    /** HotSpot pairs locks by following copies, and a cast is none. */
    private static boolean isLocking(Use use) {
        return use.user() instanceof Edge edge
                ? Locks.reachesUnlock(edge.target().params().get(use.index()))
                : use.user() instanceof Inst inst && (inst.op() == Op.MONITOR_ENTER || inst.op() == Op.MONITOR_EXIT);
    }

    private Value copyAsObject(Value value) {
        Block block = value.block();
        Inst before = value == block.thrower()
                ? Cfg.splitEdge(block.edge(0)).terminator()
                : value instanceof Inst inst ? Objects.requireNonNull(inst.next()) : spillArrays.start(block);
        Inst copy = new Inst(Op.CHECK_CAST, Type.OBJECT, new Constant.ClassName(Type.OBJECT.name()), value);
        copy.atLine(before.line()).moveBefore(before);
        spillArrays.addPlumbing(copy);
        return copy;
    }

    /** The cast has the handlers of its use. */
    private void insert(Cast cast, Use use) {
        Inst user = (Inst) use.user();
        Block block = user.block();
        Inst inst = new Inst(Op.CHECK_CAST, cast.type, new Constant.ClassName(cast.type.name()), use.value());
        inst.atLine(user.line()).moveBefore(user);
        use.set(inst);
        boolean hasHandlers = user == block.thrower();
        if (hasHandlers || cast.mayLackInterface) {
            Block rest = block.splitBefore(user);
            if (cast.mayLackInterface) {
                block.addCatch(FAILED_CAST.name(), lacksInterface(user, hasHandlers ? rest.catches() : List.of()));
            }
            if (hasHandlers) {
                block.copyCatches(rest);
            }
        }
    }

    private Block lacksInterface(Inst call, List<Edge> handlers) {
        List<EnclosingHandlers.Catch> catches = new ArrayList<>();
        for (Edge edge : handlers) {
            catches.add(new EnclosingHandlers.Catch(
                    edge.catchType(), edge.target(), List.of(edge.arguments()), edge.annotations()));
        }
        Block landing = function.addBlockAfter(call.block());
        Emitter code = new Emitter(landing, call.line(), spillArrays, Map.of(), catches);
        String name = LACKS_INTERFACE.name();
        code.add(Op.CAUGHT, FAILED_CAST, null);
        Inst error = code.add(Op.NEW, Type.uninitialized(name), new Constant.ClassName(name));
        code.add(
                Op.THROW,
                Type.VOID,
                null,
                code.add(Op.INIT, LACKS_INTERFACE, new Member(name, "<init>", "()V", false), error));
        return landing;
    }
}
