package dev.phin.it.generated;

import static org.objectweb.asm.Opcodes.DCMPG;
import static org.objectweb.asm.Opcodes.DCMPL;
import static org.objectweb.asm.Opcodes.FCMPG;
import static org.objectweb.asm.Opcodes.FCMPL;
import static org.objectweb.asm.Opcodes.IAND;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.IFNE;
import static org.objectweb.asm.Opcodes.IFNULL;
import static org.objectweb.asm.Opcodes.IF_ACMPEQ;
import static org.objectweb.asm.Opcodes.IF_ICMPEQ;
import static org.objectweb.asm.Opcodes.INSTANCEOF;
import static org.objectweb.asm.Opcodes.LCMP;

import org.objectweb.asm.Label;

/** Writes code that jumps to a label or falls through. */
final class Conditions {
    private final Body body;

    Conditions(Body body) {
        this.body = body;
    }

    static int comparison(Kind kind, Dice dice) {
        return kind == Kind.LONG ? LCMP : kind == Kind.FLOAT ? dice.of(FCMPL, FCMPG) : dice.of(DCMPL, DCMPG);
    }

    void branch(Label target, Dice parent, int depth) {
        Dice own = parent.child();
        if (!body.sample.keeps(own)) {
            body.op(ICONST_0);
            body.jump(IFNE, target);
            return;
        }
        Dice dice = body.orEcho(own);
        int height = body.pending.size();
        int form = dice.below(12);
        if (form == 0 && depth > 0) {
            branch(target, dice, depth - 1);
            branch(target, dice, depth - 1);
        } else if (form == 1 && depth > 0) {
            Label skip = new Label();
            branch(skip, dice, depth - 1);
            branch(target, dice, depth - 1);
            body.mark(skip);
        } else if (form == 2 && depth > 0) {
            body.control.either(dice, depth - 1, () -> body.push(1), () -> body.push(0));
            body.jump(dice.of(IFEQ, IFNE), target);
        } else if (form == 3 && body.has(Feature.SWITCHES)) {
            chain(target, dice);
        } else if (form >= 4 && form <= 6) {
            flag(target, dice);
        } else {
            compare(target, dice, Math.min(depth, dice.below(3)));
        }
        body.settle(height);
    }

    private void compare(Label target, Dice dice, int depth) {
        Kind kind = body.anyKind(dice);
        body.expressions.push(kind, dice, depth);
        int relation = dice.leaf().below(6);
        if (!kind.isNumber()) {
            int form = dice.below(4);
            if (form == 0) {
                body.expressions.push(kind, dice, depth);
            } else if (form == 1) {
                body.code.visitTypeInsn(INSTANCEOF, body.references.anyClass(dice));
            }
            body.jump((form == 0 ? IF_ACMPEQ : form == 1 ? IFEQ : IFNULL) + relation % 2, target);
        } else if (kind == Kind.INT && dice.oneIn(3)) {
            body.jump(IFEQ + relation, target);
        } else {
            if (dice.oneIn(2)) {
                body.expressions.constant(kind, dice);
            } else {
                body.expressions.push(kind, dice, depth);
            }
            if (kind != Kind.INT) {
                body.op(comparison(kind, dice));
            }
            body.jump((kind == Kind.INT ? IF_ICMPEQ : IFEQ) + relation, target);
        }
    }

    /** Tests a boolean, a bit or a sign. */
    private void flag(Label target, Dice dice) {
        body.expressions.push(Kind.INT, dice, 0);
        int form = dice.below(3);
        if (form == 0 && body.has(Feature.CALLS)) {
            body.probe("test", "(I)Z");
        } else if (form == 1) {
            body.push(dice.of(1, 1, 2, 3, 4, Integer.MIN_VALUE));
            body.op(IAND);
        }
        body.jump(dice.oneIn(2) ? dice.of(IFEQ, IFNE) : IFEQ + dice.below(6), target);
    }

    /** Compares one value with a row of constants. */
    private void chain(Label target, Dice dice) {
        Dice subject = dice.child();
        Label skip = new Label();
        for (int count = 2 + dice.below(6); count > 0; count--) {
            body.expressions.leaf(Kind.INT, subject.again());
            body.push(body.center + dice.below(dice.of(8, 8, 70)));
            body.jump(dice.oneIn(5) ? IF_ICMPEQ + dice.below(6) : IF_ICMPEQ, dice.oneIn(6) ? skip : target);
        }
        body.mark(skip);
    }
}
