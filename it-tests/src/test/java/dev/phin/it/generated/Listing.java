package dev.phin.it.generated;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.util.Printer;

/**
 * Assembles a class for the probe from text. Statements end at a line's end or at a comma, and {@code #} starts a
 * comment. Besides instructions there are {@code version N}, {@code [private] [static] name(descriptor)}, {@code
 * label:}, {@code line N}, {@code try FROM TO HANDLER TYPE|any} and {@code var NAME DESCRIPTOR FROM TO SLOT}.
 */
final class Listing {
    private static final List<String> OPCODES = Arrays.asList(Printer.OPCODES);
    private static final Map<String, String> CLASSES = Map.of(
            "Probe",
            Names.PROBE,
            "World",
            Names.WORLD,
            "Cell",
            Names.CELL,
            "Left",
            Names.LEFT,
            "Right",
            Names.RIGHT,
            "Shape",
            Names.SHAPE,
            "Host",
            Names.HOST,
            "Broken",
            Names.BROKEN,
            "Sample",
            Names.SAMPLE,
            "Missing",
            Names.MISSING);
    private static final Pattern CLASS = Pattern.compile(
            "(" + String.join("|", CLASSES.keySet()) + ")|Object|String|Throwable|[A-Z][a-z]\\w*Exception");

    final List<Sample.Entry> entries = new ArrayList<>();

    private final List<MethodNode> methods = new ArrayList<>();
    private final Map<String, Label> labels = new HashMap<>();
    private int version = Opcodes.V17;
    private MethodNode code;

    Listing(String text) {
        String qualified = CLASS.matcher(text.replaceAll("#.*", ""))
                .replaceAll(name ->
                        Matcher.quoteReplacement(CLASSES.getOrDefault(name.group(), "java/lang/" + name.group())));
        for (String statement : qualified.replaceAll("(\\w:)\\s", "$1,").split("[\n,]", -1)) {
            if (!statement.isBlank()) {
                statement(statement.strip().split("\\s+", -1));
            }
        }
    }

    byte[] bytes() {
        ClassWriter writer = Fixtures.startClass(version);
        methods.forEach(method -> method.accept(writer));
        return writer.toByteArray();
    }

    private void statement(String[] words) {
        int opcode = OPCODES.indexOf(words[0].toUpperCase(Locale.ROOT));
        if (opcode >= 0) {
            instruction(opcode, words);
        } else if (words[0].endsWith(":")) {
            code.visitLabel(label(words[0].replace(":", "")));
        } else if (words[0].equals("version")) {
            version = Integer.parseInt(words[1]);
        } else if (words[0].equals("line")) {
            Label here = new Label();
            code.visitLabel(here);
            code.visitLineNumber(Integer.parseInt(words[1]), here);
        } else if (words[0].equals("try")) {
            code.visitTryCatchBlock(
                    label(words[1]), label(words[2]), label(words[3]), words[4].equals("any") ? null : words[4]);
        } else if (words[0].equals("var")) {
            code.visitLocalVariable(
                    words[1], words[2], null, label(words[3]), label(words[4]), Integer.parseInt(words[5]));
        } else {
            startMethod(List.of(words));
        }
    }

    private void startMethod(List<String> words) {
        String signature = words.getLast();
        int split = signature.indexOf('(');
        int access = (words.contains("static") ? Opcodes.ACC_STATIC : 0)
                | (words.contains("private") ? Opcodes.ACC_PRIVATE : 0);
        code = new MethodNode(access, signature.substring(0, split), signature.substring(split), null, null);
        methods.add(code);
        labels.clear();
        for (int seed = 0; seed < 4 && !words.contains("private"); seed++) {
            entries.add(new Sample.Entry(code.name, code.desc, 0, seed));
        }
    }

    private void instruction(int opcode, String[] words) {
        if (words.length == 1) {
            code.visitInsn(opcode);
        } else if (opcode == Opcodes.LDC) {
            code.visitLdcInsn(words[1].startsWith("\"") ? words[1].replace("\"", "") : Integer.valueOf(words[1]));
        } else if (opcode < Opcodes.LDC || opcode == Opcodes.NEWARRAY) {
            code.visitIntInsn(opcode, Integer.parseInt(words[1]));
        } else if (opcode <= Opcodes.ASTORE || opcode == Opcodes.RET) {
            code.visitVarInsn(opcode, Integer.parseInt(words[1]));
        } else if (opcode == Opcodes.IINC) {
            code.visitIincInsn(Integer.parseInt(words[1]), Integer.parseInt(words[2]));
        } else if (opcode <= Opcodes.JSR || opcode >= Opcodes.IFNULL) {
            code.visitJumpInsn(opcode, label(words[1]));
        } else if (opcode == Opcodes.TABLESWITCH) { // the default, then the targets from 0 on
            Label[] targets = Arrays.stream(words).skip(2).map(this::label).toArray(Label[]::new);
            code.visitTableSwitchInsn(0, targets.length - 1, label(words[1]), targets);
        } else if (opcode <= Opcodes.PUTFIELD) {
            code.visitFieldInsn(opcode, words[1], words[2], words[3]);
        } else if (opcode <= Opcodes.INVOKEINTERFACE) {
            code.visitMethodInsn(opcode, words[1], words[2], words[3], opcode == Opcodes.INVOKEINTERFACE);
        } else {
            code.visitTypeInsn(opcode, words[1]);
        }
    }

    private Label label(String name) {
        return labels.computeIfAbsent(name, _ -> new Label());
    }
}
