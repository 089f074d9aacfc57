package dev.phin.it.generated;

import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNCHRONIZED;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.V11;
import static org.objectweb.asm.Opcodes.V17;
import static org.objectweb.asm.Opcodes.V1_4;
import static org.objectweb.asm.Opcodes.V1_5;
import static org.objectweb.asm.Opcodes.V1_6;
import static org.objectweb.asm.Opcodes.V1_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodNode;

/** The class that a program stands for. */
final class Sample {
    /** A method to run, and the number that its arguments should cluster around. */
    record Entry(String name, String descriptor, int center, long seed) {}

    private static final int CALLEES = 5;
    private static final int METHODS = 20;
    private static final List<Type> SMALL_INTS =
            List.of(Type.BOOLEAN_TYPE, Type.BYTE_TYPE, Type.CHAR_TYPE, Type.SHORT_TYPE);

    final int version;
    final List<MethodNode> callees = new ArrayList<>();
    final List<Entry> entries = new ArrayList<>();

    /** The nodes that were written, each ahead of its children. */
    final List<Long> nodes = new ArrayList<>();

    final List<Long> methods = new ArrayList<>();

    private final Set<Long> pruned;
    private final Set<String> constructors = new HashSet<>(Set.of("()V"));
    private final ClassWriter writer;
    private final Dice refrain;

    Sample(long seed, Set<Long> pruned) {
        this.pruned = pruned;
        Dice dice = new Dice(seed);
        version = dice.of(V1_4, V1_5, V1_6, V1_8, V1_8, V11, V17, V17);
        writer = Fixtures.startClass(version);
        refrain = hasRefrain(seed) ? dice.child() : null;
        initializer(dice.child());
        for (int i = 0; i < CALLEES + METHODS; i++) {
            Dice own = dice.child();
            if (keeps(own)) {
                methods.add(own.id());
                method(i, own);
            }
        }
    }

    /** Outlining pays only for long repeats, which would crowd out other code if every class had them. */
    static boolean hasRefrain(long seed) {
        return seed % 12 == 0;
    }

    byte[] bytes() {
        return writer.toByteArray();
    }

    /** Should the node be written? */
    boolean keeps(Dice node) {
        return (pruned.isEmpty() || !pruned.contains(node.id())) && nodes.add(node.id());
    }

    private void initializer(Dice dice) {
        if (dice.oneIn(2) || !keeps(dice)) {
            return;
        }
        Body body = new Body(this, new MethodNode(ACC_STATIC, "<clinit>", "()V", null, null), dice);
        body.line(dice);
        Label start = body.here();
        Kind kind = dice.pick(Kind.ARRAYS);
        body.references.table(kind, dice, dice.of(8, 30, 90), -1);
        body.see(kind);
        body.op(RETURN);
        Label handler = body.here();
        body.see(Kind.OBJECT);
        body.op(RETURN);
        body.code.visitTryCatchBlock(start, handler, handler, null);
        if (dice.oneIn(2)) {
            body.code.tryCatchBlocks.clear();
        }
        body.code.accept(writer);
    }

    private void method(int index, Dice dice) {
        boolean isCallee = index < CALLEES;
        boolean isConstructor = !isCallee && dice.oneIn(8);
        boolean isStatic = !isConstructor && dice.oneIn(2);
        int access = (isCallee ? ACC_PRIVATE : ACC_PUBLIC) | (isStatic ? ACC_STATIC : 0);
        access |= !isConstructor && dice.oneIn(20) ? ACC_SYNCHRONIZED : 0;
        MethodNode code = new MethodNode(access, isConstructor ? "<init>" : "m" + index, "()V", null, null);
        Body body = new Body(this, code, dice);
        choose(body, dice, isCallee ? 6 : dice.of(2, 3, 3, 5));
        if (!isStatic) {
            body.palette.add(Kind.SELF);
        }
        if (body.has(Feature.FIELDS)) {
            body.places.chooseFields(dice);
        }
        Type[] parameters = new Type[isCallee ? dice.below(3) : 1 + dice.below(5)];
        Arrays.setAll(parameters, i -> declared(i == 0 ? Kind.INT : body.anyKind(dice), dice));
        Type result = isConstructor || dice.oneIn(6) ? Type.VOID_TYPE : declared(body.anyKind(dice), dice);
        code.desc = Type.getMethodDescriptor(result, parameters);
        if (isConstructor && !constructors.add(code.desc)) {
            return;
        }
        body.line(dice);
        Body.Local self = isStatic ? null : body.name(Kind.SELF, body.nextSlot++, false, "this");
        for (Type parameter : parameters) {
            body.name(Kind.of(parameter), body.nextSlot, !dice.oneIn(3), "p");
            body.nextSlot += parameter.getSize();
        }
        if (!isCallee && dice.oneIn(2) && (body.has(Feature.LOOPS) || body.has(Feature.TANGLES))) {
            body.push(6);
            body.fuel = body.hide(Kind.INT).slot();
        }
        if (isConstructor) {
            prologue(body, self, dice);
        }
        if (isCallee) {
            fillCallee(body, dice);
        } else {
            fill(body, dice);
        }
        List.copyOf(body.locals).forEach(body::retire);
        DeadRanges.drop(code);
        code.accept(writer);
        entries.add(new Entry(code.name, code.desc, body.center, dice.next()));
        if (isCallee) {
            callees.add(code);
        }
    }

    private static void choose(Body body, Dice dice, int odds) {
        for (Feature feature : Feature.values()) {
            boolean isCommon = feature == Feature.BRANCHES || feature == Feature.CALLS;
            if (dice.oneIn(feature == Feature.LINKAGE ? 12 : isCommon ? odds / 3 + 1 : odds)) {
                body.features.add(feature);
            }
        }
        for (int count = dice.below(3); count > 0; count--) {
            body.palette.add(dice.pick(List.of(Kind.LONG, Kind.LONG, Kind.FLOAT, Kind.DOUBLE, Kind.OBJECT, Kind.CELL)));
        }
        if (body.has(Feature.ARRAYS)) {
            Kind array = dice.pick(Kind.ARRAYS);
            body.palette.addAll(List.of(array, Kind.of(array.type.getElementType())));
        }
        if (body.has(Feature.OBJECTS) || body.has(Feature.LOCKS)) {
            body.palette.add(Kind.CELL);
        }
        if (body.has(Feature.STRINGS)) {
            body.palette.add(Kind.STRING);
        }
    }

    private static Type declared(Kind kind, Dice dice) {
        return kind == Kind.INT && dice.oneIn(5) ? dice.pick(SMALL_INTS) : kind.type;
    }

    /** Code ahead of {@code super()}, which may be called in two places. */
    private static void prologue(Body body, Body.Local self, Dice dice) {
        body.locals.remove(self);
        body.mayReturn = false;
        // The old verifier allows no handler there.
        boolean losesHandlers = body.sample.version <= V1_6 && body.features.remove(Feature.HANDLERS);
        Dice twin = dice.child();
        Runnable path = () -> {
            body.statements.block(twin.variant(dice.below(2)), dice.below(3));
            for (int uses = dice.of(1, 1, 2); uses > 0; uses--) {
                body.load(self);
                body.pending.add(Kind.RAW);
                body.expressions.push(Kind.INT, dice, dice.below(3));
                if (uses > 1) {
                    body.code.visitFieldInsn(PUTFIELD, Names.SAMPLE, dice.oneIn(2) ? "i" : "fixed", "I");
                } else {
                    body.invoke(INVOKESPECIAL, Names.HOST, "<init>", "(I)V");
                }
                body.settle(0);
            }
        };
        if (dice.oneIn(3)) {
            body.control.either(dice, 1, path, path);
        } else {
            path.run();
        }
        if (losesHandlers) {
            body.features.add(Feature.HANDLERS);
        }
        body.mayReturn = true;
        body.locals.add(0, self);
    }

    /** The same statements in many methods, on other values and with the odd leaf changed: work for outlining. */
    private static void refrain(Body method, Dice own) {
        Dice dice = method.sample.refrain.variant(own.oneIn(5) ? 1 : 0);
        Body body = method.part(dice);
        body.features.addAll(List.of(
                Feature.CALLS, Feature.FIELDS, dice.pick(List.of(Feature.ARRAYS, Feature.OBJECTS, Feature.STRINGS))));
        choose(body, dice, Integer.MAX_VALUE);
        body.places.chooseFields(dice);
        for (Kind kind : body.palette) {
            Body.Local local = method.find(kind, false, own);
            if (local == null || !local.name().startsWith("p")) {
                method.expressions.consume(kind, own, 0);
                if (kind.isNumber()) {
                    method.probe("call", "(" + kind.erased() + ")" + kind.erased()); // so that it is no literal
                }
            } else {
                method.load(local);
            }
            body.locals.add(body.hide(kind));
            method.nextSlot = body.nextSlot;
        }
        body.scoped(() -> {
            for (int count = 6 + dice.below(6); count > 0; count--) {
                body.statements.write(dice, 0);
            }
        });
    }

    private static void fillCallee(Body body, Dice dice) {
        if (dice.oneIn(3)) {
            body.statements.write(dice, 1);
        }
        body.control.exit(dice, dice.of(0, 1, 1, 2));
    }

    private static void fill(Body body, Dice dice) {
        for (int count = dice.of(0, 1, 2, 3, 6); count > 0; count--) {
            Kind kind = body.anyKind(dice);
            Dice own = dice.child();
            if (body.sample.keeps(own)) {
                body.expressions.consume(kind, own, own.below(2));
                body.declare(kind, true);
            }
        }
        if (body.sample.refrain != null && !dice.oneIn(8)) {
            refrain(body, dice);
        }
        if (dice.oneIn(200)) {
            body.nextSlot += 256; // for wide instructions
        }
        for (int count = 1 + dice.below(3); count > 0; count--) {
            body.statements.write(dice, dice.of(1, 2, 2, 3));
            if (dice.oneIn(8)) {
                body.statements.reuseSlot(dice);
            }
        }
        Dice end = dice.child();
        boolean showsAll = dice.oneIn(2);
        if (body.sample.keeps(end)) {
            for (Body.Local local : body.locals) {
                if (local.isFree() && (showsAll || end.oneIn(3))) {
                    body.load(local);
                    body.see(local.kind());
                }
            }
        }
        body.control.exit(dice, 2);
    }
}
