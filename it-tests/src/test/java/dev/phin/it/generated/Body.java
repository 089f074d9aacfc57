package dev.phin.it.generated;

import static org.objectweb.asm.Opcodes.BIPUSH;
import static org.objectweb.asm.Opcodes.DCONST_0;
import static org.objectweb.asm.Opcodes.FCONST_0;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.LCONST_0;
import static org.objectweb.asm.Opcodes.SIPUSH;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodNode;

/** A method while it is written: what is in scope, what waits on the stack and where jumps may go. */
final class Body {
    /** The generator assigns only those variables that are free. */
    record Local(Kind kind, int slot, boolean isFree, String name, Label start) {}

    /** A place to jump to, with the number of operands and of regions that it has. */
    record Target(Label label, int height, int regions, boolean mayLoop) {}

    final Sample sample;
    final MethodNode code;
    final Set<Feature> features = EnumSet.noneOf(Feature.class);
    final List<Kind> palette = new ArrayList<>(List.of(Kind.INT, Kind.INT));
    final List<Kind> pending = new ArrayList<>();
    final int center;

    final Expressions expressions = new Expressions(this);
    final References references = new References(this);
    final Places places = new Places(this);
    final Conditions conditions = new Conditions(this);
    final Statements statements = new Statements(this);
    final Control control = new Control(this);
    final Handlers handlers = new Handlers(this);

    List<Local> locals = new ArrayList<>();
    List<Target> targets = new ArrayList<>();
    boolean mayReturn = true;
    int nextSlot;

    /** The slot that counts backward jumps down, or -1 if the probe does. */
    int fuel = -1;

    private final int lines;
    private final boolean hasNames;
    private final long echoes;
    private int declared;

    Body(Sample sample, MethodNode code, Dice dice) {
        this.sample = sample;
        this.code = code;
        center = Constants.center(dice);
        lines = dice.of(0, 1, 3, 200, 200);
        hasNames = !dice.oneIn(3);
        echoes = dice.next();
    }

    /** Continues the method with code that depends on the dice alone, and that sees none of its variables. */
    Body part(Dice dice) {
        Body part = new Body(sample, code, dice);
        part.nextSlot = nextSlot;
        part.declared = 1000;
        return part;
    }

    /** Past this, more methods find more than longer ones. */
    boolean isLarge() {
        return code.instructions.size() > 160;
    }

    boolean has(Feature feature) {
        return features.contains(feature);
    }

    /** Now and then, one of a few seeds that recur all over the method: the stuff of common subexpressions. */
    Dice orEcho(Dice dice) {
        return dice.oneIn(5) ? new Dice(echoes + dice.below(3)) : dice;
    }

    void op(int... opcodes) {
        for (int opcode : opcodes) {
            code.visitInsn(opcode);
        }
    }

    void push(Object constant) {
        if (constant instanceof Integer i && i == i.shortValue()) {
            if (i >= -1 && i <= 5) {
                op(ICONST_0 + i);
            } else {
                code.visitIntInsn(i == i.byteValue() ? BIPUSH : SIPUSH, i);
            }
        } else if (constant.equals(0L) || constant.equals(0f) || constant.equals(0d)) {
            op(constant instanceof Long ? LCONST_0 : constant instanceof Float ? FCONST_0 : DCONST_0);
        } else {
            code.visitLdcInsn(constant);
        }
    }

    void invoke(int opcode, String owner, String name, String descriptor) {
        code.visitMethodInsn(opcode, owner, name, descriptor, opcode == INVOKEINTERFACE);
    }

    void probe(String name, String descriptor) {
        invoke(INVOKESTATIC, Names.PROBE, name, descriptor);
    }

    /** Shows the top of the stack to the probe. */
    void see(Kind kind) {
        probe("see", "(" + kind.erased() + ")V");
    }

    void jump(int opcode, Label label) {
        code.visitJumpInsn(opcode, label);
    }

    void mark(Label label) {
        code.visitLabel(label);
    }

    Label here() {
        Label label = new Label();
        mark(label);
        return label;
    }

    void line(Dice dice) {
        Dice leaf = dice.leaf();
        if (lines > 0) {
            code.visitLineNumber(1 + leaf.below(lines), here());
        }
    }

    /** Forgets the operands above a height, which the code has consumed. */
    void settle(int height) {
        pending.subList(height, pending.size()).clear();
    }

    void load(Local local) {
        code.visitVarInsn(local.kind.opcode(ILOAD), local.slot);
    }

    void store(Local local) {
        code.visitVarInsn(local.kind.opcode(ISTORE), local.slot);
    }

    /** Moves the top of the stack to a slot that no other code will touch until the scope ends. */
    Local hide(Kind kind) {
        Local local = new Local(kind, nextSlot, false, "", null);
        nextSlot += kind.size();
        store(local);
        return local;
    }

    /** Moves the top of the stack to a new variable. */
    Local declare(Kind kind, boolean isFree) {
        return name(kind, hide(kind).slot, isFree, "v");
    }

    Local name(Kind kind, int slot, boolean isFree, String prefix) {
        Local local = new Local(kind, slot, isFree, prefix.equals("this") ? prefix : prefix + declared++, here());
        locals.add(local);
        return local;
    }

    /** Ends a variable's scope. */
    void retire(Local local) {
        locals.remove(local);
        Label end = here();
        if (hasNames && !isEmpty(local.start, end)) {
            code.visitLocalVariable(local.name, local.kind.type.getDescriptor(), null, local.start, end, local.slot);
        }
    }

    /** Runs a generator, and then frees the slots that it took. */
    void scoped(Runnable generator) {
        int count = locals.size();
        int slot = nextSlot;
        generator.run();
        while (locals.size() > count) {
            retire(locals.getLast());
        }
        nextSlot = slot;
    }

    /** A variable in scope, or null. */
    Local find(Kind kind, boolean toAssign, Dice dice) {
        List<Local> fitting = new ArrayList<>();
        for (Local local : locals) {
            if (local.kind == kind && (local.isFree || !toAssign)) {
                fitting.add(local);
            }
        }
        Dice leaf = dice.leaf();
        return fitting.isEmpty() ? null : leaf.pick(fitting);
    }

    Kind anyKind(Dice dice) {
        return dice.pick(palette);
    }

    /** A kind of the palette that is a reference. */
    Kind anyReference(Dice dice) {
        Kind kind = anyKind(dice);
        return kind.isNumber() ? Kind.CELL : kind;
    }

    Type returnType() {
        return Type.getReturnType(code.desc);
    }

    /** Is there no instruction from one label up to a later one? */
    boolean isEmpty(Label start, Label end) {
        AbstractInsnNode node = (LabelNode) start.info;
        while (!node.equals(end.info) && node.getOpcode() < 0) {
            node = node.getNext();
        }
        return node.equals(end.info);
    }
}
