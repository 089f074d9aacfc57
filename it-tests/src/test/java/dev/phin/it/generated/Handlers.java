package dev.phin.it.generated;

import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.JSR;
import static org.objectweb.asm.Opcodes.MONITORENTER;
import static org.objectweb.asm.Opcodes.MONITOREXIT;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.RET;
import static org.objectweb.asm.Opcodes.V1_6;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Label;

/** Writes {@code catch}, {@code finally} and {@code synchronized}, and handlers that no compiler would. */
final class Handlers {
    private static final List<String> CAUGHT = Arrays.asList(
            null,
            "java/lang/Throwable",
            "java/lang/RuntimeException",
            "java/lang/RuntimeException",
            "java/lang/ArithmeticException",
            "java/lang/IllegalStateException",
            "java/lang/NullPointerException",
            "java/lang/IndexOutOfBoundsException",
            "java/lang/LinkageError");

    private static final int SUBROUTINE_SLOTS = 24;

    /** Code under a handler. A jump out of it runs one piece of code inside its range and one outside. */
    private final class Region {
        final List<Label> bounds = new ArrayList<>();
        Runnable inside = () -> {};
        Runnable outside = () -> {};

        void toggle() {
            bounds.add(body.here());
        }

        void around(Runnable generator) {
            regions.add(this);
            toggle();
            generator.run();
            inside.run();
            toggle();
            regions.remove(this);
        }

        void handle(Label handler, String type) {
            for (int i = 0; i < bounds.size(); i += 2) {
                if (!body.isEmpty(bounds.get(i), bounds.get(i + 1))) {
                    body.code.visitTryCatchBlock(bounds.get(i), bounds.get(i + 1), handler, type);
                }
            }
        }
    }

    /** Handlers over arbitrary stretches of a row of blocks. Each starts one of the blocks, and may cover itself. */
    final class Net {
        private record Strand(Region region, int first, int last, int block, String type) {}

        private final Dice dice;
        private final List<Strand> strands = new ArrayList<>();
        private final Map<Integer, Label> entries = new HashMap<>();

        Net(Dice parent, int blocks) {
            dice = parent.child();
            for (int count = mayCatch() && body.sample.keeps(dice) ? dice.below(4) : 0; count > 0; count--) {
                int first = dice.below(blocks);
                int last = first + dice.below(blocks - first);
                Strand strand = new Strand(new Region(), first, last, dice.below(blocks), dice.pick(CAUGHT));
                strands.add(strand);
                entries.put(strand.block, new Label());
            }
        }

        void cover(int block, Label end, Runnable generator) {
            Runnable covered = () -> {
                if (entries.containsKey(block)) {
                    enter(entries.get(block), end);
                }
                generator.run();
            };
            for (Strand strand : strands) {
                Runnable inner = covered;
                covered = block < strand.first || block > strand.last ? inner : () -> strand.region.around(inner);
            }
            covered.run();
        }

        private void enter(Label entry, Label end) {
            Label rest = new Label();
            if (body.pending.isEmpty() && dice.oneIn(2)) {
                body.op(ACONST_NULL); // normal flow enters the handler too
                body.code.visitTypeInsn(CHECKCAST, "java/lang/Throwable");
            } else {
                body.jump(GOTO, rest);
            }
            body.mark(entry);
            body.see(Kind.OBJECT);
            // Nothing ahead of the fuel may throw, or the handler could catch itself for ever.
            for (Kind kind : body.pending) {
                if (kind.isNumber()) {
                    body.expressions.leaf(kind, dice);
                } else {
                    body.op(ACONST_NULL);
                }
            }
            body.control.burnFuel(end);
            body.mark(rest);
        }

        void finish() {
            strands.forEach(strand -> strand.region.handle(entries.get(strand.block), strand.type));
        }
    }

    private final Body body;
    private List<Region> regions = new ArrayList<>();

    Handlers(Body body) {
        this.body = body;
    }

    int depth() {
        return regions.size();
    }

    /** Catching clears the stack, so a handler has to push what was pending anew. */
    private boolean mayCatch() {
        return body.has(Feature.HANDLERS) && !body.pending.contains(Kind.RAW);
    }

    void attempt(Dice dice, int depth) {
        if (!mayCatch()) {
            body.statements.block(dice, depth);
        } else if (body.pending.isEmpty() && dice.oneIn(3)) {
            body.scoped(() -> track(dice));
        } else if (dice.oneIn(4)) {
            body.scoped(() -> tryFinally(dice, depth));
        } else {
            tryCatch(dice, depth);
        }
    }

    /**
     * A variable tells how far the code got and which handler ran. The steps, which may be twins in the arms of a branch,
     * share two handlers under any types.
     */
    private void track(Dice dice) {
        body.push(0);
        Body.Local progress = body.declare(Kind.INT, false);
        List<Label> entries = List.of(new Label(), new Label());
        List<Runnable> catches = new ArrayList<>();
        Dice twin = dice.child();
        boolean counts = dice.oneIn(2);
        Runnable step = () -> {
            Region region = new Region();
            region.around(() -> {
                body.line(twin.again());
                body.expressions.consume(Kind.INT, twin.variant(dice.below(2)), 1);
                body.probe("call", "(I)I");
                body.see(Kind.INT);
                if (counts) {
                    body.code.visitIincInsn(progress.slot(), 1);
                }
            });
            for (Label entry : entries) {
                String type = dice.pick(CAUGHT.subList(2, 6));
                catches.add(() -> region.handle(entry, type));
            }
        };
        for (int count = 1 + dice.below(4); count > 0; count--) {
            if (dice.oneIn(4)) {
                body.control.either(dice, 0, step, step);
            } else {
                step.run();
            }
        }
        Label end = new Label();
        for (Label entry : entries) {
            body.jump(GOTO, end);
            body.mark(entry);
            body.op(POP);
            if (!counts || dice.oneIn(3)) {
                body.push(dice.below(3));
                body.store(progress);
            }
        }
        body.mark(end);
        body.load(progress);
        body.see(Kind.INT);
        catches.forEach(Runnable::run);
    }

    private void tryCatch(Dice dice, int depth) {
        Region region = new Region();
        region.around(() -> {
            body.statements.block(dice, depth);
            body.statements.block(dice, 0);
        });
        Label end = new Label();
        Map<Label, String> handlers = new LinkedHashMap<>();
        Dice twin = dice.child();
        for (int count = dice.of(1, 1, 2); count > 0; count--) {
            body.jump(GOTO, end);
            Label entry = body.here();
            handlers.put(entry, dice.pick(CAUGHT));
            Dice own = dice.oneIn(2) ? twin.variant(dice.below(2)) : dice.child();
            body.scoped(() -> recover(own, depth));
        }
        body.mark(end);
        handlers.forEach(region::handle);
    }

    private void recover(Dice dice, int depth) {
        body.line(dice);
        switch (dice.below(4)) {
            case 0 -> body.op(POP);
            case 1 -> body.declare(Kind.OBJECT, true);
            default -> body.see(Kind.OBJECT);
        }
        for (Kind kind : body.pending) {
            body.expressions.leaf(kind, dice);
        }
        body.control.arm(dice, depth);
    }

    private void tryFinally(Dice dice, int depth) {
        Dice cleanup = dice.child();
        List<Body.Local> visible = List.copyOf(body.locals);
        Runnable copy = () -> sealed(visible, () -> body.statements.block(cleanup.again(), Math.min(depth, 1)));
        boolean isSubroutine = body.sample.version < V1_6 && body.pending.isEmpty() && dice.oneIn(2);
        Label subroutine = new Label();
        Region region = new Region();
        region.outside = () -> {
            if (isSubroutine && body.pending.isEmpty()) {
                body.jump(JSR, subroutine);
            } else {
                copy.run();
            }
        };
        int highest = body.nextSlot;
        if (isSubroutine) {
            body.nextSlot += SUBROUTINE_SLOTS; // what it writes must not be live in its callers
        }
        region.around(() -> body.statements.block(dice, depth));
        Label end = new Label();
        region.outside.run();
        body.jump(GOTO, end);
        region.handle(body.here(), null);
        rethrow(region.outside);
        if (isSubroutine) {
            body.mark(subroutine);
            body.nextSlot = highest;
            Body.Local address = body.hide(Kind.OBJECT);
            sealed(visible, () -> body.statements.write(cleanup.again(), 0));
            body.code.visitVarInsn(RET, address.slot());
        }
        body.mark(end);
    }

    private void rethrow(Runnable cleanup) {
        List<Kind> lost = List.copyOf(body.pending);
        body.pending.clear();
        Body.Local thrown = body.hide(Kind.OBJECT);
        cleanup.run();
        body.load(thrown);
        body.op(ATHROW);
        body.pending.addAll(lost);
    }

    /** Writes code that sees only some variables, and that leaves only by its end or by throwing. */
    private void sealed(List<Body.Local> visible, Runnable generator) {
        List<Body.Local> locals = body.locals;
        List<Body.Target> targets = body.targets;
        boolean mayReturn = body.mayReturn;
        body.locals = new ArrayList<>(visible);
        body.targets = new ArrayList<>();
        body.mayReturn = false;
        body.scoped(generator);
        body.locals = locals;
        body.targets = targets;
        body.mayReturn = mayReturn;
    }

    void lock(Dice dice, int depth) {
        body.expressions.consume(dice.oneIn(2) ? Kind.CELL : body.anyReference(dice), dice, dice.below(2));
        body.op(DUP);
        Body.Local lock = body.hide(Kind.OBJECT);
        body.op(MONITORENTER);
        Region region = new Region();
        region.inside = () -> {
            body.load(lock);
            body.op(MONITOREXIT);
        };
        region.around(() -> body.statements.block(dice, depth));
        Label end = new Label();
        body.jump(GOTO, end);
        Label handler = body.here();
        region.bounds.add(handler);
        rethrow(() -> {
            region.inside.run();
            region.toggle();
        });
        region.handle(handler, null);
        body.mark(end);
    }

    /** Leaves all regions but the outermost few, by the jump that a generator writes. */
    void unwind(int kept, Runnable jump) {
        List<Region> all = regions;
        for (int i = all.size() - 1; i >= kept; i--) {
            regions = new ArrayList<>(all.subList(0, i));
            all.get(i).inside.run();
            all.get(i).toggle();
            all.get(i).outside.run();
        }
        jump.run();
        regions = all;
        all.subList(kept, all.size()).forEach(Region::toggle);
    }
}
