package dev.phin.it.generated;

import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ARRAYLENGTH;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.D2F;
import static org.objectweb.asm.Opcodes.D2I;
import static org.objectweb.asm.Opcodes.D2L;
import static org.objectweb.asm.Opcodes.DCONST_0;
import static org.objectweb.asm.Opcodes.F2D;
import static org.objectweb.asm.Opcodes.F2I;
import static org.objectweb.asm.Opcodes.F2L;
import static org.objectweb.asm.Opcodes.FCONST_0;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.I2B;
import static org.objectweb.asm.Opcodes.I2C;
import static org.objectweb.asm.Opcodes.I2D;
import static org.objectweb.asm.Opcodes.I2F;
import static org.objectweb.asm.Opcodes.I2L;
import static org.objectweb.asm.Opcodes.I2S;
import static org.objectweb.asm.Opcodes.IADD;
import static org.objectweb.asm.Opcodes.IAND;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.IDIV;
import static org.objectweb.asm.Opcodes.IMUL;
import static org.objectweb.asm.Opcodes.INEG;
import static org.objectweb.asm.Opcodes.INSTANCEOF;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.IOR;
import static org.objectweb.asm.Opcodes.IREM;
import static org.objectweb.asm.Opcodes.ISHL;
import static org.objectweb.asm.Opcodes.ISHR;
import static org.objectweb.asm.Opcodes.ISUB;
import static org.objectweb.asm.Opcodes.IUSHR;
import static org.objectweb.asm.Opcodes.IXOR;
import static org.objectweb.asm.Opcodes.L2D;
import static org.objectweb.asm.Opcodes.L2F;
import static org.objectweb.asm.Opcodes.L2I;
import static org.objectweb.asm.Opcodes.LCONST_0;
import static org.objectweb.asm.Opcodes.LUSHR;
import static org.objectweb.asm.Opcodes.NOP;
import static org.objectweb.asm.Opcodes.V11;
import static org.objectweb.asm.Opcodes.V1_7;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodNode;

/** Writes code that leaves one value on the stack. */
final class Expressions {
    private static final String LOOKUP = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;";
    private static final Handle SITE = new Handle(
            H_INVOKESTATIC,
            Names.PROBE,
            "site",
            LOOKUP + "Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite;",
            false);
    private static final Handle CONSTANT =
            new Handle(H_INVOKESTATIC, Names.PROBE, "constant", LOOKUP + "Ljava/lang/Class;)I", false);

    /** By the ordinals of the source and the target. */
    private static final int[][] CONVERSIONS = {
        {NOP, I2L, I2F, I2D}, {L2I, NOP, L2F, L2D}, {F2I, F2L, NOP, F2D}, {D2I, D2L, D2F, NOP}
    };

    /** Statements inside expressions start a new depth, so something else has to end the recursion. */
    private static final int DEEPEST = 5;

    private final Body body;
    private int nesting;

    Expressions(Body body) {
        this.body = body;
    }

    void push(Kind kind, Dice parent, int depth) {
        Dice dice = parent.child();
        int height = body.pending.size();
        if (!body.sample.keeps(dice)) {
            zero(kind);
        } else {
            dice = body.orEcho(dice);
            boolean isWritten = false;
            nesting++;
            for (int tries = 0; tries < 3 && depth > 0 && nesting < DEEPEST && !body.isLarge() && !isWritten; tries++) {
                isWritten = compound(kind, dice, depth - 1);
            }
            nesting--;
            if (!isWritten) {
                leaf(kind, dice);
            }
        }
        body.settle(height);
        body.pending.add(kind);
    }

    /** Pushes a value that the very next instruction takes. */
    void consume(Kind kind, Dice parent, int depth) {
        push(kind, parent, depth);
        body.settle(body.pending.size() - 1);
    }

    void leaf(Kind kind, Dice dice) {
        Body.Local local = body.find(kind, false, dice);
        if (local != null && !dice.oneIn(5)) {
            body.load(local);
        } else {
            constant(kind, dice);
        }
    }

    void constant(Kind kind, Dice dice) {
        if (kind.isNumber()) {
            body.push(Constants.number(kind, dice.leaf(), body.center));
        } else {
            body.references.simple(kind, dice.leaf());
        }
    }

    private void zero(Kind kind) {
        body.op(kind.isNumber() ? new int[] {ICONST_0, LCONST_0, FCONST_0, DCONST_0}[kind.ordinal()] : ACONST_NULL);
    }

    /** Returns false if it chose a form that the method cannot have. */
    private boolean compound(Kind kind, Dice dice, int depth) {
        switch (dice.below(20)) {
            case 0, 1 -> leaf(kind, dice);
            case 2, 3, 4 -> {
                return body.places.read(kind, dice, depth);
            }
            case 5 -> {
                return body.places.write(kind, dice, depth, true);
            }
            case 6, 7 -> {
                return body.has(Feature.BRANCHES) && choice(kind, dice, depth);
            }
            case 8 -> {
                return body.has(Feature.CALLS) && call(kind, dice, depth);
            }
            case 9 -> {
                return body.has(Feature.CALLEES) && callee(kind, dice, depth);
            }
            case 10 -> {
                return body.has(Feature.STACK) && underOperands(kind, dice, depth);
            }
            case 11 -> {
                return kind == Kind.INT && query(dice, depth);
            }
            default -> {
                return kind.isNumber() ? arithmetic(kind, dice, depth) : body.references.compound(kind, dice, depth);
            }
        }
        return true;
    }

    private boolean arithmetic(Kind kind, Dice dice, int depth) {
        int form = dice.below(10);
        if (form < 2) {
            Kind from = dice.oneIn(4) ? dice.pick(Kind.NUMBERS) : body.anyKind(dice);
            from = from.isNumber() ? from : Kind.INT;
            push(from, dice, depth);
            int conversion = CONVERSIONS[from.ordinal()][kind.ordinal()];
            body.op(conversion != NOP ? conversion : kind == Kind.INT ? dice.of(I2B, I2C, I2S) : kind.opcode(INEG));
        } else if (form == 2) {
            int opcode = operator(kind, dice);
            constant(kind, dice);
            body.pending.add(kind);
            push(rightOperand(opcode, kind), dice, depth);
            body.op(opcode);
        } else if (form == 3 && dice.oneIn(2)) {
            push(kind, dice, depth);
            body.op(kind.opcode(INEG));
        } else {
            push(kind, dice, depth);
            combine(kind, dice, depth);
        }
        return true;
    }

    /** Applies an operator to the number on top of the stack and another one. */
    void combine(Kind kind, Dice dice, int depth) {
        int opcode = operator(kind, dice);
        if (dice.oneIn(2)) {
            constant(rightOperand(opcode, kind), dice);
        } else {
            consume(rightOperand(opcode, kind), dice, depth);
        }
        body.op(opcode);
    }

    private static int operator(Kind kind, Dice dice) {
        if (dice.oneIn(14)) {
            return kind.opcode(dice.of(IDIV, IREM));
        }
        boolean isIntegral = kind == Kind.INT || kind == Kind.LONG;
        return kind.opcode(
                isIntegral && dice.oneIn(2)
                        ? dice.of(IAND, IAND, IOR, IXOR, ISHL, ISHR, IUSHR)
                        : dice.of(IADD, IADD, ISUB, ISUB, IMUL));
    }

    private static Kind rightOperand(int opcode, Kind kind) {
        return opcode >= ISHL && opcode <= LUSHR ? Kind.INT : kind;
    }

    private boolean choice(Kind kind, Dice dice, int depth) {
        int form = dice.below(6);
        Dice twin = dice.child();
        int[] arms = {0};
        Runnable arm = () -> {
            if (form < 2) {
                constant(kind, dice);
            } else if (form == 2 && kind == Kind.INT) {
                body.push((int) (twin.id() + arms[0]++) & 1);
            } else {
                consume(kind, form == 3 ? twin.variant(arms[0]++) : dice, depth);
            }
        };
        if (body.has(Feature.SWITCHES) && dice.oneIn(4)) {
            body.control.select(dice, depth, arm, false);
        } else {
            body.control.either(dice, depth, arm, arm);
        }
        return true;
    }

    private boolean call(Kind kind, Dice dice, int depth) {
        if (kind == Kind.INT && dice.oneIn(3)) {
            push(Kind.INT, dice, depth);
            push(Kind.LONG, dice, depth);
            push(body.anyReference(dice), dice, depth);
            body.line(dice);
            body.probe("mix", "(IJLjava/lang/Object;)I");
            return true;
        }
        push(kind, dice, depth);
        if (dice.oneIn(3)) {
            body.line(dice);
        }
        body.probe("call", "(" + kind.erased() + ")" + kind.erased());
        if (!kind.isNumber() && kind != Kind.OBJECT) {
            body.code.visitTypeInsn(CHECKCAST, kind.type.getInternalName());
        }
        return true;
    }

    /** Calls a private method that returns the kind, or nothing if that is null. */
    boolean callee(Kind kind, Dice dice, int depth) {
        List<MethodNode> fitting = new ArrayList<>();
        for (MethodNode callee : body.sample.callees) {
            Type result = Type.getReturnType(callee.desc);
            if (result.getSize() == 0 ? kind == null : Kind.of(result) == kind) {
                fitting.add(callee);
            }
        }
        if (fitting.isEmpty()) {
            return false;
        }
        MethodNode callee = dice.pick(fitting);
        boolean isStatic = (callee.access & ACC_STATIC) != 0;
        if (!isStatic) {
            push(Kind.SELF, dice, 0);
        }
        for (Type parameter : Type.getArgumentTypes(callee.desc)) {
            push(Kind.of(parameter), dice, depth);
        }
        int opcode =
                isStatic ? INVOKESTATIC : body.sample.version >= V11 && dice.oneIn(2) ? INVOKEVIRTUAL : INVOKESPECIAL;
        body.invoke(opcode, Names.SAMPLE, callee.name, callee.desc);
        return true;
    }

    private boolean underOperands(Kind kind, Dice dice, int depth) {
        if (dice.oneIn(2)) {
            push(kind, dice, depth);
            body.statements.block(dice, depth);
        } else {
            body.scoped(() -> {
                body.statements.write(dice, depth);
                push(kind, dice, depth);
            });
        }
        return true;
    }

    /** The ints that come from values of other kinds. */
    private boolean query(Dice dice, int depth) {
        Kind kind = body.anyKind(dice);
        if (body.has(Feature.LINKAGE) && dice.oneIn(2)) {
            return link(dice, depth);
        } else if (kind == Kind.INT) {
            return false;
        }
        push(kind, dice, depth);
        if (kind.isNumber()) {
            push(kind, dice, depth);
            body.op(Conditions.comparison(kind, dice));
        } else if (kind.isArray()) {
            body.op(ARRAYLENGTH);
        } else if (kind == Kind.STRING) {
            body.invoke(INVOKEVIRTUAL, Names.STRING, "length", "()I");
        } else if (kind == Kind.OBJECT) {
            body.code.visitTypeInsn(INSTANCEOF, body.references.anyClass(dice));
        } else {
            push(Kind.INT, dice, depth);
            if (kind == Kind.SELF) {
                body.invoke(dice.of(INVOKEVIRTUAL, INVOKESPECIAL), Names.HOST, "guarded", "(I)I");
            } else if (dice.oneIn(2)) {
                body.invoke(INVOKEINTERFACE, Names.SHAPE, "area", "(I)I");
            } else {
                body.invoke(INVOKEVIRTUAL, Names.CELL, "area", "(I)I");
            }
        }
        return true;
    }

    private boolean link(Dice dice, int depth) {
        int form = dice.below(8);
        if (form == 0 && body.sample.version >= V1_7) {
            push(Kind.INT, dice, depth);
            body.code.visitInvokeDynamicInsn("site", "(I)I", SITE);
        } else if (form == 1 && body.sample.version == V11) {
            body.push(new ConstantDynamic("c" + dice.below(50), "I", CONSTANT));
        } else if (form == 2) {
            body.code.visitFieldInsn(GETSTATIC, dice.oneIn(2) ? Names.BROKEN : Names.MISSING, "i", "I");
        } else {
            push(Kind.OBJECT, dice, depth);
            body.code.visitTypeInsn(INSTANCEOF, body.references.anyClass(dice));
        }
        return true;
    }
}
