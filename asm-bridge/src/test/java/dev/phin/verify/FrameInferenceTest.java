package dev.phin.verify;

import static dev.phin.verify.Asm.method;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.phin.hierarchy.ClassIndex;
import dev.phin.hierarchy.ClassSource;
import dev.phin.verify.Jvm.Verdict;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

class FrameInferenceTest implements Opcodes {
    private static final String OBJECT = "java/lang/Object";
    private static final String MERGE = "iload 2, ifeq a, aload 1, astore 0, a:, ";

    private static ClassVerifier verifier(int version) {
        return new ClassVerifier(Asm.type(version, "T", OBJECT), Jvm.index(Map.of()));
    }

    private static <T> List<T> all(Class<T> kind, MethodNode method) {
        return Stream.of(method.instructions.toArray())
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }

    private static Object run(MethodNode method, Object... arguments) throws ReflectiveOperationException {
        return Jvm.define(Asm.bytes(Asm.type(V17, "T", OBJECT, method)))
                .getDeclaredMethods()[0]
                .invoke(null, arguments);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theJvmAcceptsTheFramesInferredForRealCode(boolean asInput) {
        Map<String, byte[]> jar = Jvm.jarOf(IOUtils.class);
        ClassIndex index = asInput ? Jvm.index(jar) : new ClassIndex(ClassSource.EMPTY, Jvm.source(jar));
        jar.forEach((name, bytes) -> {
            ClassNode node = new ClassNode();
            new ClassReader(bytes).accept(node, ClassReader.SKIP_FRAMES);
            ClassVerifier verifier = new ClassVerifier(node, index);
            for (MethodNode method : node.methods) {
                method.visitMaxs(0, 0);
                assertThat(verifier.checkGenerated(method))
                        .as("%s.%s", name, method.name)
                        .isTrue();
            }
            assertThat(Jvm.link(Asm.bytes(node), jar)).isEqualTo(new Jvm.Ruling(Verdict.LINKS, ""));
        });
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            value = {
                "Ljava/lang/Integer;Ljava/lang/Long; # aload 0, pop # java/lang/Number",
                "LA;LB; # aload 0, pop # java/lang/Object",
                "LA;LB; # aload 0, invokevirtual Base m ()V # Base",
                "LA;LB; # aload 0, invokevirtual Base m ()V, aload 0, invokeinterface I n ()V # Base",
                "LA;LB; # aload 0, invokevirtual Base m ()V, aload 0, invokevirtual A n ()V # A",
                "LA;LB; # aload 0, invokeinterface I m ()V, aload 0, invokeinterface J n ()V # java/lang/Object",
                "[LA;[LB; # aload 0, iconst_0, aaload, invokevirtual Base m ()V # [LBase;",
                "[I[J # aload 0, pop # java/lang/Object",
                "LA;LB; # aconst_null, astore 0 # java/lang/Object",
                "LA;LB; # iload 2, ifeq b, getstatic T c LC;, astore 0, b:, aload 0, invokevirtual Base m ()V # Base"
            })
    void typesAMerge(String parameters, String use, String type) {
        MethodNode method = method("static f(" + parameters + "I)V", MERGE + use + ", return");
        ClassVerifier verifier = verifier(V1_5);
        assertThat(verifier.checkInput(method)).isTrue();
        assertThat(all(FrameNode.class, method).getFirst().local.getFirst()).isEqualTo(type);
        verifier.checkOutput(method);
    }

    @Test
    void doesNotGuessWhichOfTwoMissingClassesIsBelowTheOther() {
        String uses = "aload 0, invokevirtual C m ()V, aload 0, invokevirtual D n ()V, return";
        ClassVerifier verifier = verifier(V1_5);
        assertThat(verifier.checkInput(method("static f(LA;LB;I)V", MERGE + uses)))
                .isFalse();
        assertThat(verifier.hierarchy().verifiesAs("C", "D")).isFalse();
        assertThat(verifier.hierarchy().verifiesAs("D", "C")).isFalse();
    }

    @Test
    void dropsDeadSlotsAndDeadCodeButNotItsLine() {
        MethodNode method = method(
                "static f(LA;LB;I)I",
                "catch dead a a, goto a, dead:, line 7 dead, aload 0, athrow, a:, iload 2, ireturn");
        assertThat(verifier(V1_5).checkInput(method)).isTrue();
        assertThat(all(FrameNode.class, method).getFirst().local).containsExactly(TOP, TOP, INTEGER);
        assertThat(all(AbstractInsnNode.class, method)).noneMatch(node -> node.getOpcode() == ATHROW);
        assertThat(method.tryCatchBlocks).isEmpty();
        assertThat(all(LineNumberNode.class, method))
                .extracting(line -> line.line)
                .containsExactly(7);
    }

    @Test
    void framesAreRequiredFromVersion51() {
        String code = MERGE + "return";
        assertThat(verifier(V1_6).checkInput(method("static f(LA;LB;I)V", code)))
                .isTrue();
        assertThatThrownBy(() -> verifier(V1_7).checkInput(method("static f(LA;LB;I)V", code)))
                .hasMessageContaining("needs a frame");
    }

    @Test
    void inlinesNestedSubroutines() throws ReflectiveOperationException {
        MethodNode method = method(
                "static f(I)I",
                "jsr outer, jsr inner, iload 0, ireturn,"
                        + "outer:, astore 1, jsr inner, iinc 0 10, ret 1, inner:, astore 2, iinc 0 1, ret 2");
        assertThat(verifier(V1_4).checkInput(method)).isTrue();
        assertThat(run(method, 100)).isEqualTo(112);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jsr outer, return, outer:, astore 1, jsr inner, iinc 0 1, ret 1, inner:, astore 2, ret 1",
                "jsr sub, return, sub:, astore 1, aload 1, pop, ret 1",
                "sub:, pop, jsr sub, return"
            })
    void leavesSubroutinesThatCopiesWouldGetWrong(String code) {
        assertThat(verifier(V1_4).checkInput(method("static f(I)V", code))).isFalse();
    }

    @Test
    void keepsCodeThatOnlyTheOldVerifierAccepts() {
        MethodNode method = method("static f([I)V", "aload 0, invokeinterface java/lang/Runnable run ()V, return");
        assertThat(Jvm.link(Asm.bytes(Asm.type(V1_5, "T", OBJECT, method)), Map.of())
                        .verdict())
                .isEqualTo(Verdict.LINKS);
        assertThat(verifier(V1_5).checkInput(method)).isFalse();
    }

    @Test
    void givesUpOnAMethodThatWouldExhaustTheMemory() {
        StringBuilder code = new StringBuilder("iconst_0, istore 65000,");
        for (int i = 0; i < 15_000; i++) {
            code.append("goto l%d, l%d:,".formatted(i, i));
        }
        MethodNode method = method("static f()I", code + "iload 65000, ireturn");
        method.maxLocals = 65_001;
        assertThat(verifier(V1_5).checkInput(method)).isFalse();
    }

    @Test
    void takesAGeneratedMethodOfAMegabyte() {
        StringBuilder code = new StringBuilder();
        for (int i = 0; i < 60_000; i++) {
            int slot = 1 + i % 500;
            code.append("iload 0, istore %d, iload %d, ifeq l%d, iinc 0 1, l%d:,".formatted(slot, slot, i, i));
        }
        MethodNode method = method("static f(I)V", code + "return");
        assertThat(verifier(V17).checkGenerated(method)).isTrue();
        assertThat(List.of(method.maxLocals, method.maxStack)).containsExactly(501, 1);
        assertThat(all(FrameNode.class, method)).hasSize(60_000);
    }
}
