package dev.phin.it.splitter;

import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SUPER;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.BIPUSH;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.I2L;
import static org.objectweb.asm.Opcodes.IADD;
import static org.objectweb.asm.Opcodes.IAND;
import static org.objectweb.asm.Opcodes.ICONST_1;
import static org.objectweb.asm.Opcodes.ICONST_3;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.IFGT;
import static org.objectweb.asm.Opcodes.IFLE;
import static org.objectweb.asm.Opcodes.IF_ICMPLE;
import static org.objectweb.asm.Opcodes.IF_ICMPNE;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.IMUL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.IREM;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.L2I;
import static org.objectweb.asm.Opcodes.LADD;
import static org.objectweb.asm.Opcodes.LAND;
import static org.objectweb.asm.Opcodes.LCONST_0;
import static org.objectweb.asm.Opcodes.LDIV;
import static org.objectweb.asm.Opcodes.LLOAD;
import static org.objectweb.asm.Opcodes.LMUL;
import static org.objectweb.asm.Opcodes.LRETURN;
import static org.objectweb.asm.Opcodes.LSTORE;
import static org.objectweb.asm.Opcodes.LUSHR;
import static org.objectweb.asm.Opcodes.MONITORENTER;
import static org.objectweb.asm.Opcodes.MONITOREXIT;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.SIPUSH;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/**
 * Writes {@code static long run(int)} in one of the shapes that huge methods have, from a seed, and computes in Java
 * what it must return. A method too large for a class file has no original to compare with.
 */
final class Shape {
    enum Kind {
        STRAIGHT,
        /** Straight code in one loop. */
        LOOP,
        /** The same with a way out after each part. */
        LOOP_WITH_BREAKS,
        /** A switch in a loop. */
        INTERPRETER,
        /** The same under a handler that reads every variable. */
        GUARDED_INTERPRETER,
        /** The same under a lock. */
        LOCKED_INTERPRETER,
        /** Cases that jump into each other, so that the loop has many entries. */
        STATE_MACHINE,
        IF_CHAIN,
        /** Many small loops in a large one. */
        LOOP_NEST
    }

    private record Statement(int target, int source, int factor, boolean divides) {}

    private static final int COUNTER = 1;
    private static final int KEY = 2;
    private static final int LOCK = 3;
    private static final int FIRST_VARIABLE = 4;
    private static final int INNER_ROUNDS = 5;
    private static final long BREAK_MASK = 0x7ff;

    private final Kind kind;
    private final int variables;
    private final List<List<Statement>> parts = new ArrayList<>();
    private MethodVisitor code;

    /** Each part has about 60 bytes. */
    Shape(Kind kind, int partCount, int variables) {
        this.kind = kind;
        this.variables = variables;
        Random random = new Random(partCount);
        for (int i = 0; i < partCount; i++) {
            List<Statement> part = new ArrayList<>();
            for (int j = 0; j < 4; j++) {
                boolean divides = kind == Kind.GUARDED_INTERPRETER && j == 2;
                part.add(new Statement(
                        random.nextInt(variables), random.nextInt(variables), 3 + 2 * random.nextInt(60), divides));
            }
            parts.add(part);
        }
    }

    long expected(int rounds) {
        long[] values = new long[variables];
        Arrays.setAll(values, i -> rounds + i);
        for (int counter = kind == Kind.STRAIGHT ? 1 : rounds; counter > 0; counter--) {
            int key = counter * 7919 % parts.size();
            try {
                switch (kind) {
                    case STRAIGHT, LOOP -> parts.forEach(part -> apply(part, values));
                    case LOOP_WITH_BREAKS -> {
                        for (List<Statement> part : parts) {
                            apply(part, values);
                            if ((values[part.getFirst().target] & BREAK_MASK) == 0) {
                                return digest(values);
                            }
                        }
                    }
                    case INTERPRETER, GUARDED_INTERPRETER, LOCKED_INTERPRETER, IF_CHAIN ->
                        apply(parts.get(key), values);
                    case STATE_MACHINE -> {
                        apply(parts.get(key), values);
                        while ((values[0] & 1) != 0 && counter > 1) {
                            counter--;
                            key = successor(key);
                            apply(parts.get(key), values);
                        }
                    }
                    case LOOP_NEST -> {
                        for (int i = 0; i < parts.size() * INNER_ROUNDS; i++) {
                            apply(parts.get(i / INNER_ROUNDS), values);
                        }
                    }
                }
            } catch (ArithmeticException e) {
                values[0] = digest(values);
            }
        }
        return digest(values);
    }

    private int successor(int part) {
        return (part + (part % 3 == 0 ? parts.size() - 2 : part % 50 == 1 ? 31 : 1)) % parts.size();
    }

    private static void apply(List<Statement> part, long[] values) {
        for (Statement statement : part) {
            long source = values[statement.source];
            values[statement.target] = values[statement.target] * statement.factor
                    + (statement.divides ? 1000 / (source & 3) : source >>> 3);
        }
    }

    private static long digest(long[] values) {
        return Arrays.stream(values).reduce(0, (sum, value) -> sum * 31 + value);
    }

    /** Writes the class, with no frames and no maximums. */
    void generate(ClassVisitor out, String name, int version) {
        out.visit(version, ACC_PUBLIC | ACC_SUPER, name, null, "java/lang/Object", null);
        code = out.visitMethod(ACC_PUBLIC | ACC_STATIC, "run", "(I)J", null, null);
        code.visitCode();
        for (int i = 0; i < variables; i++) {
            code.visitVarInsn(ILOAD, 0);
            code.visitIntInsn(SIPUSH, i);
            code.visitInsn(IADD);
            code.visitInsn(I2L);
            code.visitVarInsn(LSTORE, slot(i));
        }
        switch (kind) {
            case STRAIGHT -> parts.forEach(this::write);
            case LOCKED_INTERPRETER -> writeLocked();
            default -> writeLoop();
        }
        writeDigest();
        code.visitInsn(LRETURN);
        code.visitMaxs(0, 0);
        code.visitEnd();
        out.visitEnd();
    }

    private void writeLocked() {
        Label start = new Label();
        Label end = new Label();
        Label handler = new Label();
        Label handled = new Label();
        Label after = new Label();
        code.visitTryCatchBlock(start, end, handler, null);
        code.visitTryCatchBlock(handler, handled, handler, null);
        code.visitMethodInsn(INVOKESTATIC, "java/lang/Thread", "currentThread", "()Ljava/lang/Thread;", false);
        code.visitInsn(DUP);
        code.visitVarInsn(ASTORE, LOCK);
        code.visitInsn(MONITORENTER);
        code.visitLabel(start);
        writeLoop();
        code.visitVarInsn(ALOAD, LOCK);
        code.visitInsn(MONITOREXIT);
        code.visitLabel(end);
        code.visitJumpInsn(GOTO, after);
        code.visitLabel(handler);
        code.visitVarInsn(ALOAD, LOCK);
        code.visitInsn(MONITOREXIT);
        code.visitLabel(handled);
        code.visitInsn(ATHROW);
        code.visitLabel(after);
    }

    private void writeLoop() {
        Label head = new Label();
        Label body = new Label();
        Label next = new Label();
        Label handler = new Label();
        Label done = new Label();
        if (kind == Kind.GUARDED_INTERPRETER) {
            code.visitTryCatchBlock(body, next, handler, "java/lang/ArithmeticException");
        }
        code.visitVarInsn(ILOAD, 0);
        code.visitVarInsn(ISTORE, COUNTER);
        code.visitLabel(head);
        code.visitVarInsn(ILOAD, COUNTER);
        code.visitJumpInsn(IFLE, done);
        code.visitLabel(body);
        switch (kind) {
            case LOOP -> parts.forEach(this::write);
            case LOOP_WITH_BREAKS -> parts.forEach(part -> writeBreaking(part, done));
            case LOOP_NEST -> parts.forEach(this::writeInnerLoop);
            default -> writeDispatch(next);
        }
        code.visitLabel(next);
        code.visitIincInsn(COUNTER, -1);
        code.visitJumpInsn(GOTO, head);
        if (kind == Kind.GUARDED_INTERPRETER) {
            code.visitLabel(handler);
            code.visitInsn(POP);
            writeDigest();
            code.visitVarInsn(LSTORE, slot(0));
            code.visitJumpInsn(GOTO, next);
        }
        code.visitLabel(done);
    }

    private void writeBreaking(List<Statement> part, Label done) {
        write(part);
        code.visitVarInsn(LLOAD, slot(part.getFirst().target));
        code.visitLdcInsn(BREAK_MASK);
        code.visitInsn(LAND);
        code.visitInsn(L2I);
        code.visitJumpInsn(IFEQ, done);
    }

    private void writeInnerLoop(List<Statement> part) {
        Label again = new Label();
        code.visitIntInsn(BIPUSH, INNER_ROUNDS);
        code.visitVarInsn(ISTORE, KEY);
        code.visitLabel(again);
        write(part);
        code.visitIincInsn(KEY, -1);
        code.visitVarInsn(ILOAD, KEY);
        code.visitJumpInsn(IFGT, again);
    }

    private void writeDispatch(Label next) {
        Label[] cases = new Label[parts.size()];
        Arrays.setAll(cases, i -> new Label());
        code.visitVarInsn(ILOAD, COUNTER);
        code.visitIntInsn(SIPUSH, 7919);
        code.visitInsn(IMUL);
        code.visitIntInsn(SIPUSH, cases.length);
        code.visitInsn(IREM);
        if (kind == Kind.IF_CHAIN) {
            code.visitVarInsn(ISTORE, KEY);
        } else {
            code.visitTableSwitchInsn(0, cases.length - 1, next, cases);
        }
        for (int i = 0; i < cases.length; i++) {
            code.visitLabel(cases[i]);
            if (kind == Kind.IF_CHAIN) {
                code.visitVarInsn(ILOAD, KEY);
                code.visitIntInsn(SIPUSH, i);
                code.visitJumpInsn(IF_ICMPNE, i + 1 < cases.length ? cases[i + 1] : next);
            }
            write(parts.get(i));
            if (kind == Kind.STATE_MACHINE) {
                code.visitVarInsn(LLOAD, slot(0));
                code.visitInsn(L2I);
                code.visitInsn(ICONST_1);
                code.visitInsn(IAND);
                code.visitJumpInsn(IFEQ, next);
                code.visitVarInsn(ILOAD, COUNTER);
                code.visitInsn(ICONST_1);
                code.visitJumpInsn(IF_ICMPLE, next);
                code.visitIincInsn(COUNTER, -1);
            }
            code.visitJumpInsn(GOTO, kind == Kind.STATE_MACHINE ? cases[successor(i)] : next);
        }
    }

    private void write(List<Statement> part) {
        for (Statement statement : part) {
            code.visitVarInsn(LLOAD, slot(statement.target));
            code.visitLdcInsn((long) statement.factor);
            code.visitInsn(LMUL);
            if (statement.divides) {
                code.visitLdcInsn(1000L);
                code.visitVarInsn(LLOAD, slot(statement.source));
                code.visitLdcInsn(3L);
                code.visitInsn(LAND);
                code.visitInsn(LDIV);
            } else {
                code.visitVarInsn(LLOAD, slot(statement.source));
                code.visitInsn(ICONST_3);
                code.visitInsn(LUSHR);
            }
            code.visitInsn(LADD);
            code.visitVarInsn(LSTORE, slot(statement.target));
        }
    }

    private void writeDigest() {
        code.visitInsn(LCONST_0);
        for (int i = 0; i < variables; i++) {
            code.visitLdcInsn(31L);
            code.visitInsn(LMUL);
            code.visitVarInsn(LLOAD, slot(i));
            code.visitInsn(LADD);
        }
    }

    private static int slot(int variable) {
        return FIRST_VARIABLE + 2 * variable;
    }
}
