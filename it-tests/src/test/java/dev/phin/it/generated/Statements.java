package dev.phin.it.generated;

import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.SWAP;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Writes code that leaves the stack as it found it. */
final class Statements {
    /** The words that each shuffle copies, and those that it tucks the copy under. */
    private static final int[][] DUPS = {{1, 0}, {1, 1}, {1, 2}, {2, 0}, {2, 1}, {2, 2}};

    private final Body body;

    Statements(Body body) {
        this.body = body;
    }

    /** A few statements in a scope of their own. */
    void block(Dice parent, int depth) {
        Dice dice = parent.child();
        if (body.sample.keeps(dice)) {
            body.scoped(() -> {
                for (int count = dice.of(0, 1, 1, 1, 2, 2, 3); count > 0; count--) {
                    write(dice, depth);
                }
            });
        }
    }

    void write(Dice parent, int depth) {
        Dice dice = parent.child();
        if (!body.sample.keeps(dice)) {
            return;
        }
        int height = body.pending.size();
        body.line(dice);
        boolean isWritten = false;
        for (int tries = 0; tries < 4 && depth > 0 && !body.isLarge() && !isWritten; tries++) {
            isWritten = compound(dice, depth - 1);
        }
        if (!isWritten) {
            simple(dice, dice.of(0, 1, 1, 2, depth > 0 ? 3 : 1));
        }
        body.settle(height);
    }

    private boolean compound(Dice dice, int depth) {
        Feature feature = dice.pick(List.of(Feature.values()));
        if (!body.has(feature)) {
            return false;
        }
        switch (feature) {
            case BRANCHES -> body.control.branch(dice, depth);
            case SWITCHES -> body.control.select(dice, depth, () -> body.control.arm(dice, depth), true);
            case LOOPS -> body.scoped(() -> body.control.loop(dice, depth));
            case TANGLES -> body.control.tangle(dice, depth);
            case HANDLERS -> body.handlers.attempt(dice, depth);
            case LOCKS -> body.scoped(() -> body.handlers.lock(dice, depth));
            case TWINS -> body.control.twins(dice, depth);
            case STACK -> shuffle(dice);
            case CALLEES -> {
                return body.expressions.callee(null, dice, 1);
            }
            case ARRAYS -> {
                Kind kind = body.anyKind(dice);
                if (!kind.isArray()) {
                    return false;
                }
                body.scoped(() -> body.control.forEach(kind, dice, depth));
            }
            case FIELDS -> {
                return body.places.churn(dice);
            }
            case CALLS, OBJECTS, STRINGS, LINKAGE -> {
                return false;
            }
        }
        return true;
    }

    private void simple(Dice dice, int depth) {
        Kind kind = body.anyKind(dice);
        int form = dice.below(16);
        if (form < 7 && body.places.write(kind, dice, Math.max(depth - 1, 0), false)) {
            return;
        }
        Body.Local local = body.find(kind, true, dice);
        if (form == 7 && local != null) {
            rotate(kind, dice);
        } else if (form == 8 && local != null && !kind.isNumber()) {
            body.op(ACONST_NULL);
            body.store(local);
        } else if (form == 9 && body.has(Feature.LINKAGE) && dice.oneIn(3)) {
            body.invoke(INVOKESTATIC, Names.BROKEN, "touch", "()V");
        } else {
            body.expressions.push(kind, dice, depth);
            if (form == 10) {
                body.op(POP + kind.size() - 1);
            } else if (form < 13) {
                body.declare(kind, true);
            } else {
                dispose(kind, dice);
            }
        }
    }

    /** Takes the top of the stack to a variable or to the probe. */
    private void dispose(Kind kind, Dice dice) {
        Body.Local local = body.find(kind, true, dice);
        if (local != null && dice.oneIn(body.has(Feature.CALLS) ? 4 : 1)) {
            body.store(local);
        } else if (body.has(Feature.CALLS) && dice.oneIn(2)) {
            body.probe("call", "(" + kind.erased() + ")" + kind.erased());
            body.op(POP + kind.size() - 1);
        } else {
            body.see(kind);
        }
    }

    /** Permutes variables, which in a loop makes phis that read each other. */
    private void rotate(Kind kind, Dice dice) {
        List<Body.Local> locals = new ArrayList<>();
        for (int count = 2 + dice.below(2); count > 0; count--) {
            locals.add(body.find(kind, true, dice));
        }
        locals.forEach(body::load);
        locals.forEach(body::store);
    }

    private void shuffle(Dice dice) {
        List<Kind> stack = body.pending;
        int height = stack.size();
        for (int count = 1 + dice.below(3); count > 0; count--) {
            body.expressions.push(body.anyKind(dice), dice, dice.below(2));
        }
        for (int count = 1 + dice.below(3); count > 0; count--) {
            int form = dice.below(DUPS.length + 1);
            int[] dup = DUPS[form == DUPS.length ? 1 : form];
            int copied = below(stack.size(), dup[0], height);
            int under = below(copied, dup[1], height);
            if (under >= 0 && form == DUPS.length) {
                body.op(SWAP);
                Collections.swap(stack, under, copied);
            } else if (under >= 0) {
                body.op(DUP + form);
                stack.addAll(under, List.copyOf(stack.subList(copied, stack.size())));
            }
        }
        if (dice.oneIn(2)) {
            block(dice, 1);
        }
        while (stack.size() > height) {
            dispose(stack.removeLast(), dice);
        }
    }

    /** The index so many words below another, or -1 if that is inside a value or under the floor. */
    private int below(int top, int words, int floor) {
        int index = top;
        int left = words;
        while (left > 0 && index > floor) {
            left -= body.pending.get(--index).size();
        }
        return left == 0 ? index : -1;
    }

    /** Gives a variable's slot to one of another kind, or clears {@code this}. Only for a method's outermost level. */
    void reuseSlot(Dice parent) {
        Dice dice = parent.child();
        if (body.locals.isEmpty() || !body.sample.keeps(dice)) {
            return;
        }
        Body.Local old = dice.pick(body.locals);
        Kind kind = body.anyKind(dice);
        if (kind.size() <= old.kind().size()) {
            body.expressions.consume(kind, dice, 1);
            body.retire(old);
            body.code.visitVarInsn(kind.opcode(ISTORE), old.slot());
            body.name(kind, old.slot(), true, "v");
        }
    }
}
