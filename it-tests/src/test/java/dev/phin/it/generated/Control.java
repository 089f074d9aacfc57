package dev.phin.it.generated;

import static org.objectweb.asm.Opcodes.ARRAYLENGTH;
import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.IALOAD;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.IFLT;
import static org.objectweb.asm.Opcodes.IF_ICMPEQ;
import static org.objectweb.asm.Opcodes.IF_ICMPGE;
import static org.objectweb.asm.Opcodes.IF_ICMPNE;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.POP;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;

/** Writes branches, switches, loops and jumps. Every loop ends, because each backward jump takes fuel. */
final class Control {
    private final Body body;

    Control(Body body) {
        this.body = body;
    }

    /** Runs one of two generators' code. The second may be null. */
    void either(Dice dice, int depth, Runnable first, Runnable second) {
        Label other = new Label();
        Label end = new Label();
        body.conditions.branch(other, dice, depth);
        first.run();
        if (second != null) {
            body.jump(GOTO, end);
        }
        body.mark(other);
        if (second != null) {
            second.run();
        }
        body.mark(end);
    }

    void branch(Dice dice, int depth) {
        Runnable arm = () -> arm(dice, depth);
        either(dice, depth + 1, arm, dice.oneIn(2) ? arm : null);
    }

    /** A block that may end by leaving. */
    void arm(Dice dice, int depth) {
        body.statements.block(dice, depth);
        if (dice.oneIn(4)) {
            leave(dice);
        }
    }

    /** Arms that start or end nearly alike, or the same code several times in a row. */
    void twins(Dice dice, int depth) {
        Dice head = dice.child();
        Dice tail = dice.child();
        int form = dice.below(5);
        boolean leaves = dice.oneIn(3);
        Runnable arm = () -> body.scoped(() -> {
            int variant = dice.below(3);
            if (form != 0) {
                body.statements.write(head.variant(variant), 0);
            }
            if (dice.oneIn(2)) {
                body.statements.write(dice, depth);
            }
            Dice end = tail.variant(variant);
            if (form != 1) {
                body.statements.write(end, depth);
            }
            if (leaves && form != 4) {
                leave(end);
            }
        });
        if (form == 4) {
            for (int count = 2 + dice.below(4); count > 0; count--) {
                arm.run();
            }
        } else if (dice.oneIn(4)) {
            select(dice, 0, arm, false);
        } else {
            either(dice, 1, arm, arm);
        }
    }

    /** A switch with a few arms. */
    void select(Dice dice, int depth, Runnable arm, boolean mayFallThrough) {
        List<Label> arms = new ArrayList<>();
        for (int count = 2 + dice.below(3); count > 0; count--) {
            arms.add(new Label());
        }
        if (body.has(Feature.STRINGS) && dice.oneIn(2)) {
            body.scoped(() -> indexOfString(dice, arms.size()));
            body.code.visitTableSwitchInsn(0, arms.size() - 1, arms.getFirst(), arms.toArray(Label[]::new));
        } else {
            body.expressions.consume(Kind.INT, dice, Math.min(depth, dice.below(2)));
            dispatch(dice, arms);
        }
        Label end = new Label();
        for (Label label : arms) {
            body.mark(label);
            arm.run();
            if (!mayFallThrough || !dice.oneIn(4)) {
                body.jump(GOTO, end);
            }
        }
        body.mark(end);
    }

    private void dispatch(Dice dice, List<Label> arms) {
        TreeMap<Integer, Label> cases = new TreeMap<>();
        int spread = dice.of(4, 8, 12, 40, 70);
        Label label = dice.pick(arms);
        for (int count = dice.below(dice.of(4, 12)); count > 0; count--) {
            int key = dice.oneIn(8) ? Constants.anInt(dice, body.center) : body.center + dice.below(spread);
            label = dice.oneIn(2) ? label : dice.pick(arms);
            for (int run = dice.of(1, 1, 1, 2, 4); run > 0; run--) {
                cases.put(key++, label);
            }
        }
        Label otherwise = dice.pick(arms);
        if (!cases.isEmpty() && (long) cases.lastKey() - cases.firstKey() < 24 && !dice.oneIn(4)) {
            Label[] table = new Label[cases.lastKey() - cases.firstKey() + 1];
            Arrays.setAll(table, index -> cases.getOrDefault(cases.firstKey() + index, otherwise));
            body.code.visitTableSwitchInsn(cases.firstKey(), cases.lastKey(), otherwise, table);
        } else {
            lookUp(cases, otherwise);
        }
    }

    private void lookUp(SortedMap<Integer, Label> cases, Label otherwise) {
        int[] keys = cases.keySet().stream().mapToInt(key -> key).toArray();
        body.code.visitLookupSwitchInsn(otherwise, keys, cases.values().toArray(Label[]::new));
    }

    /** The first half of javac's switch on strings. Now and then a string stands under a hash that is not its own. */
    private void indexOfString(Dice dice, int count) {
        body.expressions.consume(Kind.STRING, dice, 0);
        Body.Local text = body.hide(Kind.STRING);
        body.push(-1);
        Body.Local index = body.hide(Kind.INT);
        TreeMap<Integer, List<String>> byHash = new TreeMap<>();
        TreeMap<Integer, Label> cases = new TreeMap<>();
        for (int i = 0; i < count; i++) {
            String key = dice.pick(Constants.STRINGS);
            int hash = (dice.oneIn(8) ? dice.pick(Constants.STRINGS) : key).hashCode();
            byHash.computeIfAbsent(hash, _ -> new ArrayList<>()).add(key);
            cases.put(hash, new Label());
        }
        Label end = new Label();
        body.load(text);
        body.invoke(INVOKEVIRTUAL, Names.STRING, "hashCode", "()I");
        lookUp(cases, end);
        cases.forEach((hash, label) -> {
            body.mark(label);
            for (String key : byHash.get(hash)) {
                Label next = new Label();
                body.load(text);
                body.push(key);
                body.invoke(INVOKEVIRTUAL, Names.STRING, "equals", "(Ljava/lang/Object;)Z");
                body.jump(IFEQ, next);
                body.push(dice.below(count));
                body.store(index);
                body.jump(GOTO, end);
                body.mark(next);
            }
            body.jump(GOTO, end);
        });
        body.mark(end);
        body.load(index);
    }

    void loop(Dice dice, int depth) {
        Label next = new Label();
        Label end = new Label();
        int form = dice.below(4);
        Body.Local counter = null;
        if (form < 2) {
            body.push(body.center - 1);
            counter = body.declare(Kind.INT, false);
        }
        int limit = body.center + dice.of(-1, 1, 2, 9);
        Label top = body.here();
        if (form == 0) {
            body.load(counter);
            body.push(limit);
            body.jump(dice.of(IF_ICMPGE, IF_ICMPEQ), end);
        } else if (form == 2) {
            body.conditions.branch(end, dice, 1);
        }
        withTargets(List.of(next, end), false, () -> body.statements.block(dice, depth));
        body.mark(next);
        if (counter != null) {
            body.code.visitIincInsn(counter.slot(), 1);
        }
        if (form == 1) {
            body.load(counter);
            body.push(limit + 1);
            body.jump(IF_ICMPNE, top);
        } else {
            if (form != 0) {
                burnFuel(end);
            }
            body.jump(GOTO, top);
        }
        body.mark(end);
    }

    /** javac's loop over an array. */
    void forEach(Kind array, Dice dice, int depth) {
        Type element = array.type.getElementType();
        body.expressions.consume(array, dice, 1);
        Body.Local source = body.hide(array);
        body.load(source);
        body.op(ARRAYLENGTH);
        Body.Local length = body.hide(Kind.INT);
        if (dice.oneIn(3)) {
            body.statements.block(dice, 0);
        }
        body.push(0);
        Body.Local index = body.hide(Kind.INT);
        Label next = new Label();
        Label end = new Label();
        Label top = body.here();
        body.line(dice);
        body.load(index);
        body.load(length);
        body.jump(IF_ICMPGE, end);
        body.load(source);
        body.load(index);
        body.op(element.getOpcode(IALOAD));
        body.declare(Kind.of(element), true);
        withTargets(List.of(next, end), false, () -> body.statements.block(dice, depth));
        body.mark(next);
        body.code.visitIincInsn(index.slot(), 1);
        body.jump(GOTO, top);
        body.mark(end);
    }

    /** A row of blocks that jump to each other at will, under handlers that overlap and lie among them. */
    void tangle(Dice dice, int depth) {
        List<Label> blocks = new ArrayList<>();
        for (int count = 2 + dice.below(3); count > 0; count--) {
            blocks.add(new Label());
        }
        Label end = new Label();
        Handlers.Net net = body.handlers.new Net(dice, blocks.size());
        body.conditions.branch(dice.pick(blocks), dice, 0);
        withTargets(blocks, true, () -> {
            for (int i = 0; i < blocks.size(); i++) {
                body.mark(blocks.get(i));
                net.cover(i, end, () -> {
                    body.statements.block(dice, depth);
                    if (dice.oneIn(5)) {
                        burnFuel(end);
                        body.expressions.consume(Kind.INT, dice, 0);
                        dispatch(dice, blocks);
                    } else if (!dice.oneIn(4)) {
                        burnFuel(end);
                        body.conditions.branch(dice.pick(blocks), dice, 0);
                    }
                });
            }
        });
        body.mark(end);
        net.finish();
    }

    void withTargets(List<Label> labels, boolean mayLoop, Runnable generator) {
        int count = body.targets.size();
        for (Label label : labels) {
            body.targets.add(new Body.Target(label, body.pending.size(), body.handlers.depth(), mayLoop));
        }
        generator.run();
        body.targets.subList(count, body.targets.size()).clear();
    }

    void burnFuel(Label whenEmpty) {
        if (body.fuel < 0) {
            body.probe("more", "()Z");
            body.jump(IFEQ, whenEmpty);
        } else {
            body.code.visitIincInsn(body.fuel, -1);
            body.code.visitVarInsn(ILOAD, body.fuel);
            body.jump(IFLT, whenEmpty);
        }
    }

    /** A break, a return or a throw. */
    void leave(Dice parent) {
        Dice dice = parent.child();
        if (!body.sample.keeps(dice)) {
            return;
        }
        if (!body.targets.isEmpty() && !dice.oneIn(3)) {
            jump(dice.pick(body.targets));
        } else if (body.mayReturn && !dice.oneIn(4)) {
            exit(dice, 1);
        } else {
            body.expressions.consume(Kind.INT, dice, 0);
            body.probe("failure", "(I)Ljava/lang/RuntimeException;");
            body.op(ATHROW);
        }
    }

    private void jump(Body.Target target) {
        Label stay = new Label();
        if (target.mayLoop()) {
            burnFuel(stay);
        }
        body.handlers.unwind(target.regions(), () -> {
            for (int i = body.pending.size() - 1; i >= target.height(); i--) {
                body.op(POP + body.pending.get(i).size() - 1);
            }
            body.jump(GOTO, target.label());
        });
        body.mark(stay);
    }

    void exit(Dice dice, int depth) {
        int height = body.pending.size();
        Type result = body.returnType();
        if (result.getSize() > 0) {
            body.expressions.push(Kind.of(result), dice, depth);
        }
        body.handlers.unwind(0, () -> body.op(result.getOpcode(IRETURN)));
        body.settle(height);
    }
}
