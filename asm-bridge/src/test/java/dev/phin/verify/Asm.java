package dev.phin.verify;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.util.Printer;

/**
 * A small assembler for tests. Statements end in a comma: an instruction and its operands, {@code name:} for a label,
 * {@code frame LOCALS | STACK}, {@code catch FROM TO HANDLER [TYPE]} or {@code line N LABEL}.
 */
public final class Asm implements Opcodes {
    private static final List<String> FRAME_CONSTANTS = List.of("top", "I", "F", "D", "J", "null", "this?");

    private final MethodNode method;
    private final Map<String, Label> labels = new HashMap<>();

    private Asm(MethodNode method) {
        this.method = method;
    }

    public static ClassNode type(int version, String name, String superName, MethodNode... methods) {
        ClassNode node = new ClassNode();
        node.visit(version, ACC_PUBLIC, name, null, superName, null);
        node.methods.addAll(List.of(methods));
        return node;
    }

    public static byte[] bytes(ClassNode node) {
        ClassWriter writer = new ClassWriter(0);
        node.accept(writer);
        return writer.toByteArray();
    }

    /** The header is a name and a descriptor, as in {@code static f(I)V}. */
    public static MethodNode method(String header, String code) {
        boolean isStatic = header.startsWith("static ");
        int open = header.indexOf('(');
        String name = header.substring(isStatic ? "static ".length() : 0, open);
        MethodNode method =
                new MethodNode(ACC_PUBLIC | (isStatic ? ACC_STATIC : 0), name, header.substring(open), null, null);
        Asm asm = new Asm(method);
        for (String statement : code.split(",", -1)) {
            asm.add(statement.trim().split("\\s+", -1));
        }
        method.visitMaxs(8, 8);
        return method;
    }

    private Label label(String name) {
        return labels.computeIfAbsent(name, key -> new Label());
    }

    private void add(String[] words) {
        String word = words[0];
        if (word.endsWith(":")) {
            method.visitLabel(label(word.substring(0, word.length() - 1)));
        } else if (word.equals("frame")) {
            int bar = List.of(words).indexOf("|");
            Object[] locals = types(words, 1, bar < 0 ? words.length : bar);
            Object[] stack = types(words, bar < 0 ? words.length : bar + 1, words.length);
            method.visitFrame(F_NEW, locals.length, locals, stack.length, stack);
        } else if (word.equals("catch")) {
            method.visitTryCatchBlock(
                    label(words[1]), label(words[2]), label(words[3]), words.length > 4 ? words[4] : null);
        } else if (word.equals("line")) {
            method.visitLineNumber(Integer.parseInt(words[1]), label(words[2]));
        } else {
            addInstruction(List.of(Printer.OPCODES).indexOf(word.toUpperCase(Locale.ROOT)), words);
        }
    }

    private void addInstruction(int opcode, String[] words) {
        if (words.length == 1) {
            method.visitInsn(opcode);
        } else if (opcode == LDC) {
            method.visitLdcInsn(words[1]);
        } else if (opcode == BIPUSH || opcode == SIPUSH || opcode == NEWARRAY) {
            method.visitIntInsn(opcode, Integer.parseInt(words[1]));
        } else if (opcode <= ASTORE || opcode == RET) {
            method.visitVarInsn(opcode, Integer.parseInt(words[1]));
        } else if (opcode == IINC) {
            method.visitIincInsn(Integer.parseInt(words[1]), Integer.parseInt(words[2]));
        } else if (opcode <= JSR || opcode >= IFNULL) {
            method.visitJumpInsn(opcode, label(words[1]));
        } else if (opcode <= PUTFIELD) {
            method.visitFieldInsn(opcode, words[1], words[2], words[3]);
        } else if (opcode <= INVOKEINTERFACE) {
            method.visitMethodInsn(opcode, words[1], words[2], words[3], opcode == INVOKEINTERFACE);
        } else {
            method.visitTypeInsn(opcode, words[1]);
        }
    }

    private Object[] types(String[] words, int from, int to) {
        return Arrays.stream(words, from, to)
                .map(word -> FRAME_CONSTANTS.contains(word)
                        ? (Object) FRAME_CONSTANTS.indexOf(word)
                        : word.startsWith("@") ? label(word.substring(1)) : word)
                .toArray();
    }
}
