package dev.phin.classfile;

import static dev.phin.verify.Asm.method;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.phin.verify.Asm;
import dev.phin.verify.Jvm;
import dev.phin.verify.Jvm.Verdict;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.Deflater;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.Attribute;
import org.objectweb.asm.ByteVector;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.TypeReference;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodNode;

class ClassFileTest implements Opcodes {
    private static final Map<String, byte[]> JAR = Jvm.jarOf(StringUtils.class);

    /** The class with a pool in ASM's order, so that equal bytes mean equal content. */
    private static byte[] canonical(byte[] bytes) {
        ClassWriter writer = new ClassWriter(0);
        new ClassReader(bytes).accept(writer, ClassReader.EXPAND_FRAMES);
        return writer.toByteArray();
    }

    private static int deflated(byte[] bytes) {
        Deflater deflater = new Deflater(Deflater.DEFAULT_COMPRESSION, true);
        deflater.setInput(bytes);
        deflater.finish();
        int size = deflater.deflate(new byte[2 * bytes.length + 64]);
        deflater.end();
        return size;
    }

    private static ClassNode type(MethodNode... methods) {
        return Asm.type(V17, "T", "java/lang/Object", methods);
    }

    private static byte[] withUnusedEntry(ClassNode node) {
        ClassWriter writer = new ClassWriter(0);
        writer.newConst("unused");
        node.accept(writer);
        return writer.toByteArray();
    }

    private static String text(byte[] bytes) {
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }

    private static byte[] replace(byte[] bytes, String old, String replacement) {
        assertThat(text(bytes)).contains(old);
        return text(bytes).replace(old, replacement).getBytes(StandardCharsets.ISO_8859_1);
    }

    /** Loads and drops the strings with these numbers. */
    private static String loads(int from, int to) {
        return IntStream.range(from, to).mapToObj(i -> "ldc s" + i + ", pop,").collect(Collectors.joining());
    }

    private static void rewrite(ClassFile file, int position) {
        MethodNode old = file.node().methods.get(position);
        MethodNode copy = new MethodNode(old.access, old.name, old.desc, null, null);
        old.accept(copy);
        file.node().methods.set(position, copy);
    }

    private static void assertIntact(byte[] output, byte[] input) {
        assertThat(canonical(output)).isEqualTo(canonical(input));
        assertThat(Jvm.link(output, JAR)).isEqualTo(new Jvm.Ruling(Verdict.LINKS, ""));
    }

    @Test
    void realClassesKeepTheirContentAndDeflateBetter() {
        long before = 0;
        long after = 0;
        for (byte[] input : JAR.values()) {
            byte[] output = ClassFile.read(input).write().bytes();
            assertIntact(output, input);
            assertThat(output.length).isLessThanOrEqualTo(input.length);
            assertThat(ClassFile.read(output).write().bytes()).isSameAs(output);
            before += deflated(input);
            after += deflated(output);
        }
        assertThat(after).isLessThan(before * 965 / 1000);
    }

    @Test
    void rewrittenAndKeptMethodsMix() {
        for (byte[] input : JAR.values()) {
            ClassFile file = ClassFile.read(input);
            for (int i = 0; i < file.node().methods.size(); i += 2) {
                rewrite(file, i);
            }
            assertIntact(file.write().bytes(), input);
        }
    }

    @Test
    void changesToAKeptNodeAreNotWritten() {
        byte[] input = withUnusedEntry(type(method("static f()V", "return")));
        ClassFile file = ClassFile.read(input);
        file.node().methods.getFirst().instructions.insert(new InsnNode(NOP));
        file.node().methods.add(method("static helper()V", "nop, nop, return"));
        ClassFile.Written written = file.write();
        assertThat(written.codeLengths()).containsExactly(1, 3);
        assertThat(text(written.bytes())).contains("helper").doesNotContain("unused");
    }

    @Test
    void theBusiestConstantsFillAllNarrowIndexes() {
        ClassFile file = ClassFile.read(Asm.bytes(type(
                method("static rare()V", loads(0, 300) + "return"),
                method("static busy()V", loads(300, 555).repeat(2) + "return"))));
        assertThat(file.narrowConstants()).accepts("s300", "s554").rejects("s0", "new");
        assertThat(file.node().methods).map(file::keptLength).containsExactly(300 * 4 + 1, 510 * 3 + 1);
        assertThat(file.write().codeLengths()).containsExactly(300 * 4 + 1, 510 * 3 + 1);
    }

    @ParameterizedTest
    @ValueSource(ints = {35, 325, 8000})
    void noMethodIsPushedOverALimitOfTheJit(int limit) {
        ClassFile file = ClassFile.read(Asm.bytes(type(
                method("static full()V", loads(0, 10) + "nop,".repeat(limit - 31) + "return"),
                method("static busy()V", loads(10, 400).repeat(3) + "return"))));
        assertThat(file.codeLength(file.node().methods.getFirst())).isEqualTo(limit);
        int[] lengths = file.write().codeLengths();
        assertThat(lengths[0]).isEqualTo(limit);
        assertThat(lengths[1]).isLessThan(file.codeLength(file.node().methods.get(1)));
    }

    @Test
    void aJumpAtTheEndOfItsRangeStillFits() {
        byte[] input = Asm.bytes(type(
                method(
                        "static far()V",
                        "goto a, b:, frame," + loads(0, 10) + "nop,".repeat(32733) + "return, a:, frame, return"),
                method("static busy()V", loads(10, 400).repeat(3) + "return")));
        assertIntact(ClassFile.read(input).write().bytes(), input);
    }

    @Test
    void aNewMethodMayJumpFarAndHaveManyFrames() {
        ClassFile file = ClassFile.read(Asm.bytes(type()));
        String frame = "frame I" + " top".repeat(998) + " null,";
        StringBuilder code = new StringBuilder("aconst_null, astore 999, iload 0, ifeq end,");
        for (int i = 0; i < 3000; i++) {
            code.append("iload 0, ifeq l%d, iinc 0 1000, nop, nop, l%d:,".formatted(i, i))
                    .append(frame);
        }
        MethodNode method = method("static far(I)V", code + "nop, end:, frame, return");
        method.maxLocals = 1000;
        file.node().methods.add(method);
        ClassFile.Written written = file.write();
        assertThat(written.codeLengths()[0]).isEqualTo(9 + 3000 * 12 + 2 + 5);
        assertThat(Jvm.link(written.bytes(), Map.of()).verdict()).isEqualTo(Verdict.LINKS);
    }

    @Test
    void everythingThatPointsIntoMovedCodeMoves() {
        MethodNode method = method(
                "static f(I)V",
                "catch a b h, a:, line 1 a," + loads(0, 200)
                        + "n:, new java/lang/Object, iload 0, ifeq b, b:, line 2 b,"
                        + " frame I | @n, pop, return, h:, frame I | java/lang/Throwable, pop");
        Label start = new Label();
        Label end = new Label();
        method.visitLabel(start);
        method.visitLdcInsn("last");
        method.visitTypeInsn(CHECKCAST, "java/lang/String");
        method.visitInsnAnnotation(
                TypeReference.newTypeArgumentReference(TypeReference.CAST, 0).getValue(), null, "LA;", true);
        method.visitInsn(POP);
        method.visitVarInsn(ILOAD, 0);
        method.visitLookupSwitchInsn(end, new int[] {5}, new Label[] {end});
        method.visitLabel(end);
        method.visitFrame(F_NEW, 0, new Object[0], 0, new Object[0]);
        method.visitInsn(RETURN);
        method.visitLocalVariable("x", "I", "TT;", start, end, 0);
        int variable =
                TypeReference.newTypeReference(TypeReference.LOCAL_VARIABLE).getValue();
        method.visitLocalVariableAnnotation(
                variable, null, new Label[] {start}, new Label[] {end}, new int[] {0}, "LB;", false);
        byte[] input = Asm.bytes(type(method));
        byte[] output = ClassFile.read(input).write().bytes();
        assertThat(output.length).isLessThan(input.length - 70);
        assertIntact(output, input);
    }

    @Test
    void anOldClassGetsNoFrames() {
        ClassFile file = ClassFile.read(Asm.bytes(Asm.type(V1_5, "T", "java/lang/Object")));
        file.node().methods.add(method("static f()V", "goto a, a:, frame, return"));
        assertThat(text(file.write().bytes())).doesNotContain("StackMap");
    }

    @Test
    void anUnknownAttributeKeepsThePoolAndItsMethod() {
        MethodNode marked = method("static marked()V", "ldc text, pop, return");
        marked.visitAttribute(new Custom("Mark", true, (writer, out) -> out.putShort(writer.newUTF8("pointed at"))));
        byte[] input = withUnusedEntry(type(marked, method("static plain()V", "nop, return")));
        ClassFile file = ClassFile.read(input);
        assertThat(file.node().methods)
                .map(file::obstacle)
                .containsExactly("its code has the unknown attribute Mark", null);
        assertThat(file.write().bytes()).isSameAs(input);
        file.node().methods.set(1, method("static plain()V", "ldc fresh, pop, return"));
        byte[] output = file.write().bytes();
        Image image = new Image(input, 1);
        assertThat(text(output).substring(10)).startsWith(text(input).substring(10, image.pool.end));
        assertThat(text(output))
                .contains(text(input)
                        .substring(
                                image.methods.getFirst().start(),
                                image.methods.getFirst().end()));
        assertThat(Jvm.link(output, Map.of()).verdict()).isEqualTo(Verdict.LINKS);
    }

    @Test
    void scalasIndexesAreRemapped() {
        ClassNode node = type(method("static f()V", "return"));
        node.visitAttribute(new Custom("Scala", false, (writer, out) -> {}));
        node.visitAttribute(new Custom(
                "ScalaInlineInfo",
                false,
                (writer, out) -> out.putByte(1)
                        .putByte(2)
                        .putShort(writer.newUTF8("self"))
                        .putShort(1)
                        .putShort(writer.newUTF8("name"))
                        .putShort(writer.newUTF8("(J)V"))
                        .putByte(0)));
        byte[] output = ClassFile.read(withUnusedEntry(node)).write().bytes();
        assertThat(text(output)).doesNotContain("unused");
        int content = text(output).lastIndexOf("\0\0\0\13\1\2") + 4;
        ClassReader reader = new ClassReader(output);
        assertThat(List.of(2, 6, 8))
                .map(offset -> reader.readUTF8(content + offset, new char[100]))
                .containsExactly("self", "name", "(J)V");
    }

    @Test
    void staleScalaIndexesKeepThePool() {
        ClassNode node = type();
        node.visitAttribute(new Custom(
                "ScalaInlineInfo", false, (writer, out) -> out.putShort(0x102).putInt(999 << 16)));
        byte[] input = withUnusedEntry(node);
        assertThat(ClassFile.read(input).write().bytes()).isSameAs(input);
    }

    @Test
    void equalDynamicConstantsStayApart() {
        Handle bootstrap = new Handle(H_INVOKESTATIC, "B", "make", "()Ljava/lang/Object;", false);
        List<MethodNode> methods = new ArrayList<>();
        for (String name : List.of("one", "two")) {
            MethodNode method = method("static get" + methods.size() + "()Ljava/lang/Object;", "areturn");
            method.instructions.insert(new LdcInsnNode(new ConstantDynamic(name, "Ljava/lang/Object;", bootstrap)));
            methods.add(method);
        }
        byte[] distinct = Asm.bytes(type(methods.toArray(MethodNode[]::new)));
        ClassFile file = ClassFile.read(distinct);
        assertThat(file.node().methods).map(file::obstacle).containsOnlyNulls();
        file = ClassFile.read(replace(distinct, "two", "one"));
        assertThat(file.node().methods).map(file::obstacle).doesNotContainNull();
        Image output = new Image(file.write().bytes(), 1);
        assertThat(output.methods)
                .map(method -> Instructions.loaded(output.bytes, method.body().codeStart))
                .doesNotHaveDuplicates();
    }

    @Test
    void refusesACyclicDynamicConstant() {
        Handle bootstrap = new Handle(H_INVOKESTATIC, "B", "make", "()I", false);
        MethodNode method = method("static f()I", "ireturn");
        method.instructions.insert(new LdcInsnNode(new ConstantDynamic("c", "I", bootstrap, 7)));
        byte[] bytes = Asm.bytes(type(method));
        Image image = new Image(bytes, 1);
        int constant = Instructions.loaded(bytes, image.methods.getFirst().body().codeStart);
        Bytes.set2(bytes, image.bootstrapsEnd() - 2, constant);
        assertThatThrownBy(() -> ClassFile.read(bytes)).hasMessageContaining("nested too deeply");
    }

    @Test
    void refusesFramesThatWouldExhaustTheMemory() {
        MethodNode method = method("static f()V", "nop");
        Object[] tops = new Object[60_000];
        Arrays.fill(tops, TOP);
        method.visitFrame(F_FULL, tops.length, tops, 0, new Object[0]);
        for (int i = 0; i < 60_000; i++) {
            method.visitInsn(RETURN);
            method.visitFrame(F_SAME, 0, null, 0, null);
        }
        method.visitInsn(RETURN);
        method.maxLocals = tops.length;
        assertThatThrownBy(() -> ClassFile.read(Asm.bytes(type(method)))).hasMessageContaining("too large to expand");
    }

    @Test
    void refusesEveryTruncation() {
        byte[] whole = JAR.get("org/apache/commons/lang3/BitField");
        for (int length = 0; length < whole.length; length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> ClassFile.read(cut)).isInstanceOf(ClassFormatException.class);
        }
    }

    @Test
    void namesTheDamage() {
        byte[] good = withUnusedEntry(type(method("static f()V", "sipush 4660, pop, return")));
        Map.of(
                        "extra bytes", Arrays.copyOf(good, good.length + 1),
                        "not valid UTF-8", replace(good, "unused", "unuse\u00C3"),
                        "unknown tag 2", replace(good, "unused\10", "unused\2"),
                        "wrong kind", replace(good, "unused\10\0\1", "unused\10\0\2"),
                        "not a valid descriptor", replace(good, "()V", "(V)"),
                        "unknown opcode", replace(good, "\21\22\64", "\312\0\3"),
                        "jump does not lead", replace(good, "\21\22\64", "\247\0\1"),
                        "too new", replace(good, "\276\0\0\0\75", "\276\0\0\0\177"))
                .forEach((cause, bytes) -> {
                    assertThatThrownBy(() -> ClassFile.read(bytes)).hasMessageContaining(cause);
                    assertThat(Jvm.link(bytes, Map.of()).verdict()).as(cause).isNotEqualTo(Verdict.LINKS);
                });
    }

    private static final class Custom extends Attribute {
        private final boolean inCode;
        private final BiConsumer<ClassWriter, ByteVector> content;

        Custom(String name, boolean inCode, BiConsumer<ClassWriter, ByteVector> content) {
            super(name);
            this.inCode = inCode;
            this.content = content;
        }

        @Override
        public boolean isCodeAttribute() {
            return inCode;
        }

        @Override
        protected ByteVector write(ClassWriter writer, byte[] code, int length, int maxStack, int maxLocals) {
            ByteVector out = new ByteVector();
            content.accept(writer, out);
            return out;
        }
    }
}
