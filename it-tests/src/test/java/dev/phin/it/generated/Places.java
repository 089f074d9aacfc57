package dev.phin.it.generated;

import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_VOLATILE;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.DUP2;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.IALOAD;
import static org.objectweb.asm.Opcodes.IAND;
import static org.objectweb.asm.Opcodes.IASTORE;
import static org.objectweb.asm.Opcodes.ICONST_3;
import static org.objectweb.asm.Opcodes.ISUB;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.PUTSTATIC;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Type;

/** Reads and writes variables, fields and array elements. */
final class Places {
    /** A static field has no receiver. */
    record Field(Kind receiver, String owner, String name, String descriptor, int access) {
        boolean isAliasOf(Field other) {
            return name.equals(other.name) && (owner.equals(Names.HOST) || other.owner.equals(Names.HOST));
        }

        Kind kind() {
            return Kind.of(Type.getType(descriptor));
        }
    }

    static final List<Field> FIELDS = List.of(
            new Field(Kind.SELF, Names.SAMPLE, "i", "I", 0),
            new Field(Kind.SELF, Names.SAMPLE, "k", "I", ACC_PRIVATE),
            new Field(Kind.SELF, Names.SAMPLE, "j", "J", 0),
            new Field(Kind.SELF, Names.SAMPLE, "d", "D", 0),
            new Field(Kind.SELF, Names.SAMPLE, "z", "Z", 0),
            new Field(Kind.SELF, Names.SAMPLE, "s", "S", 0),
            new Field(Kind.SELF, Names.SAMPLE, "v", "I", ACC_VOLATILE),
            new Field(Kind.SELF, Names.SAMPLE, "o", "Ljava/lang/Object;", 0),
            new Field(Kind.SELF, Names.SAMPLE, "inherited", "I", -1),
            new Field(Kind.SELF, Names.HOST, "inherited", "I", -1),
            new Field(null, Names.SAMPLE, "si", "I", ACC_STATIC),
            new Field(null, Names.SAMPLE, "sb", "B", ACC_STATIC),
            new Field(null, Names.SAMPLE, "sj", "J", ACC_STATIC),
            new Field(null, Names.SAMPLE, "text", "Ljava/lang/String;", ACC_STATIC),
            new Field(null, Names.SAMPLE, "shared", "I", -1),
            new Field(null, Names.HOST, "shared", "I", -1),
            new Field(null, Names.WORLD, "i", "I", -1),
            new Field(null, Names.WORLD, "j", "J", -1),
            new Field(null, Names.WORLD, "f", "F", -1),
            new Field(null, Names.WORLD, "d", "D", -1),
            new Field(null, Names.WORLD, "z", "Z", -1),
            new Field(null, Names.WORLD, "v", "I", -1),
            new Field(null, Names.WORLD, "o", "Ljava/lang/Object;", -1),
            new Field(Kind.CELL, Names.CELL, "i", "I", -1),
            new Field(Kind.CELL, Names.CELL, "j", "J", -1),
            new Field(Kind.CELL, Names.CELL, "b", "B", -1),
            new Field(Kind.CELL, Names.CELL, "c", "C", -1),
            new Field(Kind.CELL, Names.CELL, "v", "I", -1),
            new Field(Kind.CELL, Names.CELL, "next", "L" + Names.CELL + ";", -1));

    /** A place whose address, of so many words, is on the stack. */
    private record Place(int words, Runnable load, Runnable store) {}

    private final Body body;
    private final List<Field> fields = new ArrayList<>();

    Places(Body body) {
        this.body = body;
    }

    /** Gives the method a few fields, so that it comes back to them. */
    void chooseFields(Dice dice) {
        for (int tries = 0; tries < 30 && fields.size() < 3; tries++) {
            Field field = dice.pick(FIELDS);
            if (body.palette.contains(field.kind())
                    && (field.receiver == null || body.palette.contains(field.receiver))) {
                // One field may go by the names of two classes.
                fields.addAll(FIELDS.stream()
                        .filter(other -> other.equals(field) || field.isAliasOf(other))
                        .toList());
            }
        }
    }

    boolean read(Kind kind, Dice dice, int depth) {
        Place place = onHeap(kind, dice, depth);
        if (place != null) {
            place.load.run();
        }
        return place != null;
    }

    /** Computes with the heap and no call in between, so that loads repeat around stores. */
    boolean churn(Dice dice) {
        Kind kind = fields.isEmpty() ? Kind.INT : dice.pick(fields).kind();
        int height = body.pending.size();
        Dice repeated = dice.child();
        if (!read(kind, repeated.again(), 0)) {
            return false;
        }
        for (int count = 1 + dice.below(3); count > 0; count--) {
            body.settle(height);
            body.pending.add(kind);
            if (dice.oneIn(2)) {
                write(kind, dice.child(), 0, false);
            }
            body.settle(height + 1);
            read(kind, dice.oneIn(3) ? dice.child() : repeated.again(), 0);
            if (kind.isNumber()) {
                body.op(kind.opcode(ISUB));
            } else {
                body.see(kind);
            }
        }
        body.see(kind);
        return true;
    }

    /** An assignment, perhaps compound, which may leave the old or the new value on the stack. */
    boolean write(Kind kind, Dice dice, int depth, boolean leavesValue) {
        Place place = dice.oneIn(2) ? onHeap(kind, dice, depth) : null;
        Body.Local local = body.find(kind, true, dice);
        if (place == null && local == null) {
            return false;
        } else if (place == null && kind == Kind.INT && dice.oneIn(3)) {
            increment(local, dice, leavesValue);
            return true;
        } else if (place == null) {
            place = new Place(0, () -> body.load(local), () -> body.store(local));
        }
        int copy = (kind.size() == 1 ? DUP : DUP2) + place.words;
        boolean leavesOld = false;
        if (kind.isNumber() && dice.oneIn(3)) {
            if (place.words > 0) {
                body.op(place.words == 1 ? DUP : DUP2);
            }
            place.load.run();
            leavesOld = leavesValue && dice.oneIn(2);
            if (leavesOld) {
                body.op(copy);
                body.pending.add(body.pending.size() - place.words, kind);
            }
            body.pending.add(kind);
            body.expressions.combine(kind, dice, depth);
        } else {
            body.expressions.push(kind, dice, depth);
        }
        if (leavesValue && !leavesOld) {
            body.op(copy);
        }
        place.store.run();
        return true;
    }

    private void increment(Body.Local local, Dice dice, boolean leavesValue) {
        boolean leavesOld = leavesValue && !dice.oneIn(3);
        if (leavesOld) {
            body.load(local);
        }
        body.code.visitIincInsn(local.slot(), dice.leaf().of(1, 1, 1, -1, 2, 0, 127, 128, -128, 32767, -32768));
        if (leavesValue && !leavesOld) {
            body.load(local);
        }
    }

    private Place onHeap(Kind kind, Dice dice, int depth) {
        List<Kind> arrays = new ArrayList<>();
        for (Kind array : body.palette) {
            if (array.isArray() && Kind.of(array.type.getElementType()) == kind) {
                arrays.add(array);
            }
        }
        List<Field> fitting = new ArrayList<>(fields);
        fitting.removeIf(field -> field.kind() != kind);
        if (!arrays.isEmpty() && (fitting.isEmpty() || dice.oneIn(2))) {
            return element(dice.pick(arrays), dice, depth);
        }
        return fitting.isEmpty() ? null : field(dice.pick(fitting), dice, depth);
    }

    private Place element(Kind array, Dice dice, int depth) {
        body.expressions.push(array, dice, dice.oneIn(4) ? depth : 0);
        int form = dice.below(8);
        Body.Local counter = body.find(Kind.INT, true, dice);
        if (form < 3) {
            body.push(dice.leaf().below(4));
        } else if (form == 3 && counter != null) {
            increment(counter, dice, true);
        } else if (form == 4) {
            body.expressions.leaf(Kind.INT, dice);
        } else {
            body.expressions.consume(Kind.INT, dice, depth);
            body.op(ICONST_3, IAND);
        }
        body.pending.add(Kind.INT);
        Type element = array.type.getElementType();
        return new Place(2, () -> body.op(element.getOpcode(IALOAD)), () -> body.op(element.getOpcode(IASTORE)));
    }

    private Place field(Field field, Dice dice, int depth) {
        boolean isStatic = field.receiver == null;
        if (!isStatic) {
            body.expressions.push(field.receiver, dice, dice.oneIn(4) ? depth : 0);
        }
        return new Place(
                isStatic ? 0 : 1,
                () -> body.code.visitFieldInsn(
                        isStatic ? GETSTATIC : GETFIELD, field.owner, field.name, field.descriptor),
                () -> body.code.visitFieldInsn(
                        isStatic ? PUTSTATIC : PUTFIELD, field.owner, field.name, field.descriptor));
    }
}
