package dev.phin.it.generated;

import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ANEWARRAY;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.IAND;
import static org.objectweb.asm.Opcodes.IASTORE;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.IREM;
import static org.objectweb.asm.Opcodes.NEW;
import static org.objectweb.asm.Opcodes.NEWARRAY;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.T_BOOLEAN;
import static org.objectweb.asm.Opcodes.T_BYTE;
import static org.objectweb.asm.Opcodes.T_CHAR;
import static org.objectweb.asm.Opcodes.T_DOUBLE;
import static org.objectweb.asm.Opcodes.T_FLOAT;
import static org.objectweb.asm.Opcodes.T_INT;
import static org.objectweb.asm.Opcodes.T_LONG;
import static org.objectweb.asm.Opcodes.T_SHORT;
import static org.objectweb.asm.Opcodes.V1_5;
import static org.objectweb.asm.Opcodes.V1_6;

import java.util.List;
import org.objectweb.asm.Type;

/** Writes the expressions that make, convert and cast objects. */
final class References {
    private static final List<String> CELLS = List.of(Names.CELL, Names.LEFT, Names.RIGHT);
    private static final List<String> CLASSES = List.of(
            Names.CELL,
            Names.LEFT,
            Names.SHAPE,
            Names.STRING,
            Names.SAMPLE,
            "java/lang/Object",
            "java/lang/Cloneable",
            "java/lang/Comparable",
            "[I",
            "[Ljava/lang/Object;");

    /** The operands of {@code newarray}, in the order of {@link Kind#ARRAYS}. */
    private static final int[] ELEMENTS = {T_INT, T_BYTE, T_CHAR, T_SHORT, T_BOOLEAN, T_LONG, T_FLOAT, T_DOUBLE};

    private final Body body;

    References(Body body) {
        this.body = body;
    }

    String anyClass(Dice dice) {
        return body.has(Feature.LINKAGE) && dice.oneIn(4) ? Names.MISSING : dice.pick(CLASSES);
    }

    void simple(Kind kind, Dice dice) {
        if (dice.oneIn(8)) {
            body.op(ACONST_NULL);
        } else if (kind == Kind.STRING || kind == Kind.OBJECT) {
            body.push(dice.pick(Constants.STRINGS));
        } else if (kind == Kind.SELF) {
            body.code.visitFieldInsn(GETSTATIC, Names.SAMPLE, "instance", kind.type.getDescriptor());
        } else if (kind == Kind.CELL) {
            String name = dice.pick(CELLS);
            body.code.visitTypeInsn(NEW, name);
            body.op(DUP, ICONST_0 + dice.below(3));
            construct(name);
        } else {
            body.push(4);
            newArray(kind, dice);
        }
    }

    boolean compound(Kind kind, Dice dice, int depth) {
        if (kind == Kind.OBJECT) {
            object(dice, depth);
        } else if (dice.oneIn(4)) {
            body.expressions.push(dice.oneIn(4) ? Kind.OBJECT : kind, dice, depth);
            boolean narrows = kind == Kind.CELL && dice.oneIn(3);
            body.code.visitTypeInsn(CHECKCAST, narrows ? Names.LEFT : kind.type.getInternalName());
        } else if (kind == Kind.CELL && body.has(Feature.OBJECTS)) {
            body.scoped(() -> allocate(dice, depth));
        } else if (kind == Kind.STRING && body.has(Feature.STRINGS)) {
            body.scoped(() -> build(dice, depth));
        } else if (kind.isArray() && body.has(Feature.ARRAYS)) {
            array(kind, dice, depth);
        } else {
            return false;
        }
        return true;
    }

    private void object(Dice dice, int depth) {
        // The old verifier would load the missing class at the next merge.
        boolean mayMiss = body.has(Feature.LINKAGE) && body.sample.version >= V1_6;
        int form = dice.below(8);
        if (form == 0 && body.sample.version >= V1_5) {
            body.push(Type.getObjectType(anyClass(dice)));
        } else if (form == 1) {
            body.expressions.push(Kind.OBJECT, dice, depth);
            body.code.visitTypeInsn(CHECKCAST, mayMiss ? anyClass(dice) : dice.pick(CLASSES));
        } else if (form == 2 && body.has(Feature.ARRAYS)) {
            length(dice, depth);
            length(dice, depth);
            body.code.visitMultiANewArrayInsn(dice.oneIn(2) ? "[[I" : "[[[J", 2);
        } else {
            body.expressions.push(body.anyReference(dice), dice, depth);
        }
    }

    private void allocate(Dice dice, int depth) {
        String name = dice.pick(CELLS);
        body.code.visitTypeInsn(NEW, name);
        int form = dice.below(5);
        if (form < 2) {
            body.op(DUP);
            body.pending.addAll(List.of(Kind.RAW, Kind.RAW));
            body.expressions.push(Kind.INT, dice, depth);
            construct(name);
            return;
        }
        if (form == 2) {
            body.op(DUP);
        }
        Body.Local first = body.hide(Kind.RAW);
        Body.Local second = form == 2 ? body.hide(Kind.RAW) : first;
        // No handler may start while the old verifier sees an uninitialized object in a slot.
        body.op(ICONST_0);
        body.pending.add(body.sample.version > V1_6 ? Kind.INT : Kind.RAW);
        body.statements.block(dice, depth);
        body.op(POP);
        body.settle(body.pending.size() - 1);
        Runnable initialize = () -> {
            body.load(dice.oneIn(2) ? first : second);
            body.pending.add(Kind.RAW);
            body.expressions.consume(Kind.INT, dice, depth);
            body.settle(body.pending.size() - 1);
            construct(name);
        };
        if (form == 3) {
            body.control.either(dice, 0, initialize, initialize);
        } else {
            initialize.run();
        }
        body.load(second);
    }

    private void construct(String name) {
        body.invoke(INVOKESPECIAL, name, "<init>", "(I)V");
    }

    private void build(Dice dice, int depth) {
        String owner = body.sample.version < V1_5 ? "java/lang/StringBuffer" : "java/lang/StringBuilder";
        body.code.visitTypeInsn(NEW, owner);
        body.op(DUP);
        boolean hasStart = dice.oneIn(4);
        if (hasStart) {
            body.push(dice.pick(Constants.STRINGS));
        }
        body.invoke(INVOKESPECIAL, owner, "<init>", hasStart ? "(Ljava/lang/String;)V" : "()V");
        Body.Local builder = dice.oneIn(2) ? body.hide(Kind.OBJECT) : null;
        for (int count = 1 + dice.below(4); count > 0; count--) {
            Runnable append = () -> append(owner, builder, dice.child(), depth);
            if (builder != null && dice.oneIn(5)) {
                body.control.either(dice, 0, append, null);
            } else {
                append.run();
            }
            if (builder != null && dice.oneIn(8)) {
                body.load(builder);
                body.see(Kind.OBJECT);
            }
        }
        if (builder != null) {
            body.load(builder);
        }
        body.invoke(INVOKEVIRTUAL, owner, "toString", "()Ljava/lang/String;");
    }

    private void append(String owner, Body.Local builder, Dice dice, int depth) {
        if (builder != null) {
            body.line(dice);
            body.load(builder);
        }
        body.pending.add(Kind.RAW); // no handler could make the builder again
        int form = dice.below(5);
        if (form < 2) {
            body.push(dice.pick(Constants.STRINGS));
        } else if (form == 2) {
            body.push(dice.of('x', 0, 0x20ac));
        } else {
            body.expressions.consume(form == 3 ? Kind.INT : Kind.STRING, dice, form == 3 ? depth : 0);
        }
        body.settle(body.pending.size() - 1);
        String parameter = form == 2 ? "C" : form == 3 ? "I" : "Ljava/lang/String;";
        body.invoke(INVOKEVIRTUAL, owner, "append", "(" + parameter + ")L" + owner + ";");
        if (builder != null) {
            body.op(POP);
        }
    }

    private void array(Kind kind, Dice dice, int depth) {
        if (dice.oneIn(3)) {
            length(dice, depth);
            newArray(kind, dice);
        } else {
            table(kind, dice, 4, depth);
        }
    }

    /** An array initializer, with the odd store out of order. With a negative depth it holds only constants and cannot throw. */
    void table(Kind kind, Dice dice, int length, int depth) {
        Type element = kind.type.getElementType();
        body.push(length);
        newArray(kind, dice);
        int height = body.pending.size();
        for (int index = 0; index < length; index++) {
            Dice item = dice.child();
            if (body.sample.keeps(item) && !item.oneIn(6)) {
                body.op(DUP);
                body.push(item.oneIn(2 * length) ? item.below(depth < 0 ? length : length + 1) : index);
                body.pending.addAll(List.of(kind, kind, Kind.INT));
                if (depth >= 0 && item.oneIn(3)) {
                    body.expressions.push(Kind.of(element), item, depth);
                } else {
                    body.expressions.constant(Kind.of(element), item);
                }
                body.op(element.getOpcode(IASTORE));
                body.settle(height);
            }
        }
    }

    private void length(Dice dice, int depth) {
        body.expressions.push(Kind.INT, dice, depth);
        body.push(6);
        body.op(dice.oneIn(4) ? IREM : IAND);
    }

    private void newArray(Kind kind, Dice dice) {
        if (kind == Kind.OBJECTS) {
            body.code.visitTypeInsn(ANEWARRAY, dice.oneIn(4) ? Names.STRING : "java/lang/Object");
        } else {
            body.code.visitIntInsn(NEWARRAY, ELEMENTS[Kind.ARRAYS.indexOf(kind)]);
        }
    }
}
