package dev.phin.verify;

import static dev.phin.verify.Asm.method;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.phin.bytecode.UnsupportedException;
import dev.phin.classfile.ClassFile;
import dev.phin.hierarchy.ClassIndex;
import dev.phin.hierarchy.ClassSource;
import dev.phin.ir.Hierarchy;
import dev.phin.verify.Jvm.Verdict;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodNode;

class ClassVerifierTest implements Opcodes {
    private static final String OBJECT = "java/lang/Object";
    private static final String SUPER = "invokespecial java/lang/Object <init> ()V";

    private static ClassVerifier learn(int version, String superName, MethodNode... methods) {
        ClassVerifier verifier = new ClassVerifier(Asm.type(version, "p/T", superName, methods), Jvm.index(Map.of()));
        for (MethodNode method : methods) {
            assertThat(verifier.checkInput(method)).isTrue();
        }
        return verifier;
    }

    private static MethodNode passes(String from, String to) {
        return method("static f(" + from + ")" + to, "aload 0, areturn");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void realCodePassesAsInputAndAsOutput(boolean withItsJar) {
        Map<String, byte[]> jar = Jvm.jarOf(IOUtils.class);
        ClassIndex index = Jvm.index(withItsJar ? jar : Map.of());
        for (byte[] bytes : jar.values()) {
            ClassNode node = ClassFile.read(bytes).node();
            ClassVerifier verifier = new ClassVerifier(node, index);
            assertThat(node.methods).allMatch(verifier::checkInput);
            node.methods.stream().filter(m -> m.instructions.size() > 0).forEach(verifier::checkOutput);
            assertThat(node.methods).allMatch(verifier::locksPair);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            value = {
                "<init>()V # return # returns before",
                "<init>()V # aload 0, " + SUPER + ", return #",
                "<init>()V # goto a, a:, frame top, aconst_null, athrow # no local with the uninitialized this",
                "<init>()V # aload 0, iconst_0, putfield p/T absent I, aconst_null, athrow # own fields",
                "<init>()V # catch a b h, a:, aload 0, " + SUPER
                        + ", b:, return, h:, frame this? | java/lang/Throwable, athrow # needs uninitialized this",
                "static f()V # n:, new java/lang/Object, a:, frame | @n, iconst_0, ifne a, " + SUPER + ", return #",
                "static f()V # new java/lang/String, " + SUPER + ", return # needs uninitialized java/lang/Object",
                "static f()V # new java/lang/Object, athrow # finds uninitialized",
                "static f(I)V # catch a b h, a:, fconst_0, fstore 0, b:, return, h:, frame I | java/lang/Throwable,"
                        + " athrow #",
                "static f(I)V # catch a b h, a:, fconst_0, fstore 0, nop, b:, return, h:,"
                        + " frame I | java/lang/Throwable, athrow # instruction 2 (NOP): the frame at 4 needs int",
                "static f(J)J # iconst_0, istore 1, lload 0, lreturn # needs long in local 0 but finds top",
                "static f()V # lconst_0, dup, return # splits a long",
                "static f([I)Ljava/lang/Runnable; # aload 0, areturn # finds [I",
                "static f([I)Ljava/lang/Cloneable; # aload 0, areturn #",
                "static f(Ljava/lang/Object;)Ljava/lang/Runnable; # aload 0, areturn #",
                "static f(Ljava/lang/Object;)Ljava/lang/String; # aload 0, areturn # needs java/lang/String",
                "static f(Ljava/lang/String;)V # aload 0, invokevirtual java/lang/Object finalize ()V, return"
                        + " # protected",
                "static f([I)V # aload 0, invokevirtual java/lang/Object clone ()Ljava/lang/Object;, return #",
                "f()V # aload 0, invokespecial java/lang/String length ()I, return # not a supertype",
                "static f()V # return, nop, return # needs a frame"
            })
    void agreesWithTheJvm(String header, String code, String cause) {
        byte[] bytes = Asm.bytes(Asm.type(V17, "p/T", OBJECT, method(header, code)));
        assertThat(Jvm.link(bytes, Map.of()).verdict()).isEqualTo(cause == null ? Verdict.LINKS : Verdict.UNVERIFIABLE);
        Throwable thrown = catchThrowable(() -> learn(V17, OBJECT, method(header, code)));
        if (cause == null) {
            assertThat(thrown).isNull();
        } else {
            assertThat(thrown).isInstanceOf(VerifyException.class).hasMessageContaining(cause);
        }
    }

    @Test
    void pairsOfTheInputChain() {
        Hierarchy known = learn(
                        V17, "Base", passes("LA;", "LB;"), passes("[LB;", "[LC;"), passes("Ljava/lang/Object;", "LI;"))
                .hierarchy();
        assertThat(known.verifiesAs("A", "C")).isTrue();
        assertThat(known.verifiesAs("[[LA;", "[[LC;")).isTrue();
        assertThat(known.verifiesAs("C", "A")).isFalse();
        assertThat(known.verifiesAs("Other", "I")).isTrue();
        assertThat(known.verifiesAs("[LA;", "I")).isFalse();
        assertThat(known.verifiesAs("p/T", "Base")).isTrue();
    }

    @Test
    void theJdkAnswersOnlyWhatNeedsNoOtherClass() {
        Hierarchy known = learn(V17, OBJECT).hierarchy();
        assertThat(known.verifiesAs("java/lang/Integer", "java/lang/Number")).isTrue();
        assertThat(known.verifiesAs("Missing", "java/lang/Runnable")).isTrue();
        assertThat(known.verifiesAs("Missing", "java/lang/Number")).isFalse();
        assertThat(known.verifiesAs("java/sql/Date", "java/util/Date")).isFalse();
    }

    @Test
    void aTruePairIsRefusedIfItLoadsAClassThatTheInputDidNot() {
        Map<String, byte[]> classes = Map.of(
                "Sub", Asm.bytes(Asm.type(V17, "Sub", "Mid")),
                "Mid", Asm.bytes(Asm.type(V17, "Mid", "Top")),
                "Top", Asm.bytes(Asm.type(V17, "Top", OBJECT)));
        ClassVerifier verifier = new ClassVerifier(Asm.type(V17, "T", OBJECT), Jvm.index(classes));
        verifier.checkInput(passes("LMid;", "LTop;"));
        assertThatThrownBy(() -> verifier.checkOutput(passes("LSub;", "LMid;"))).hasMessageContaining("finds Sub");
        verifier.checkInput(passes("LSub;", "LTop;"));
        verifier.checkOutput(passes("LSub;", "LMid;"));
    }

    @Test
    void aDependencyOfTheWrongVersionRejectsNothing() {
        Map<String, byte[]> stale =
                Map.of("A", Asm.bytes(Asm.type(V17, "A", OBJECT)), "B", Asm.bytes(Asm.type(V17, "B", OBJECT)));
        ClassNode node = Asm.type(V17, "T", OBJECT);
        ClassIndex asDependency = new ClassIndex(ClassSource.EMPTY, Jvm.source(stale));
        assertThat(new ClassVerifier(node, asDependency).checkInput(passes("LA;", "LB;")))
                .isTrue();
        assertThatThrownBy(() -> new ClassVerifier(node, Jvm.index(stale)).checkInput(passes("LA;", "LB;")))
                .isInstanceOf(VerifyException.class);
    }

    @Test
    void aMemberOfAMissingSuperclassKeepsItsReceiver() {
        String call = "aload 0, invokevirtual q/Base hook ()V, return";
        ClassVerifier verifier = learn(V17, "q/Base", method("f()V", call), passes("LOwn;", "Lp/T;"));
        verifier.checkOutput(method("static g(LOwn;)V", call));
        assertThatThrownBy(() -> verifier.checkOutput(method("static g(Lq/Base;)V", call)))
                .hasMessageContaining("protected q/Base.hook");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            value = {
                "sipush 40000, return # does not fit a short",
                "iinc 0 40000, return # does not fit a short",
                "return, end:, line 1 end # line entry is at the end",
                "catch a a h, a:, return, h:, frame | java/lang/Throwable, athrow # range is empty",
                "catch a h h Missing, a:, return, h:, frame | Missing, return # not known to be a Throwable",
                "goto nowhere # label"
            })
    void outputMustFitTheFormat(String code, String cause) {
        assertThatThrownBy(() -> learn(V17, OBJECT).checkOutput(method("static f(I)V", code)))
                .hasMessageContaining(cause);
    }

    @Test
    void aVariableIsListedOnce() {
        MethodNode method = method("static f(I)V", "a:, return, b:");
        LabelNode start = (LabelNode) method.instructions.getFirst();
        LocalVariableNode variable =
                new LocalVariableNode("x", "I", null, start, (LabelNode) method.instructions.getLast(), 0);
        method.localVariables.add(variable);
        learn(V17, OBJECT).checkOutput(method);
        method.localVariables.add(variable);
        assertThatThrownBy(() -> learn(V17, OBJECT).checkOutput(method)).hasMessageContaining("listed twice");
    }

    @ParameterizedTest
    @CsvSource({
        "LMissing;, Ljava/lang/String;",
        "Ljava/lang/String;, LMissing;",
        "LMissing;, Ljava/lang/Object;",
        "Ljava/lang/Object;, LMissing;",
        "LMissing;, [I",
        "[I, LMissing;",
        "[LMissing;, [Ljava/lang/String;",
        "[LMissing;, Ljava/lang/String;",
        "LMissing;, LMissing;",
        "Ljava/lang/String;, Ljava/lang/Class;"
    })
    void anOldClassMayNotMergeADeadSlotIfThatLoadsAClass(String first, String second) {
        String header = "static f(" + first + second + "I)V";
        String code = "iload 2, ifeq a, aload 1, astore 0, a:, %s return";
        byte[] bytes = Asm.bytes(Asm.type(V1_5, "p/T", OBJECT, method(header, code.formatted(""))));
        Throwable thrown =
                catchThrowable(() -> learn(V1_5, OBJECT).checkOutput(method(header, code.formatted("frame,"))));
        if (Jvm.link(bytes, Map.of()).verdict() == Verdict.LINKS) {
            assertThat(thrown).isNull();
        } else {
            assertThat(thrown).hasMessageContaining("would load Missing");
        }
    }

    @Test
    void anInterfaceThatCameFirstSparedTheOtherClass() {
        String code = "iload 2, ifeq a, aload 1, astore 0, a:, frame, return";
        MethodNode input = method("static f(Ljava/lang/Runnable;LMissing;I)V", code);
        ClassVerifier verifier = learn(V1_5, OBJECT, input);
        verifier.checkOutput(input);
        assertThatThrownBy(() -> verifier.checkOutput(method("static f(LMissing;Ljava/lang/Runnable;I)V", code)))
                .isInstanceOf(UnsupportedException.class);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            value = {
                "true # aload 0, dup, astore 1, monitorenter, aload 1, monitorexit, return",
                "false # ldc lock, monitorenter, ldc lock, monitorexit, return",
                "false # aload 0, monitorenter, return",
                "false # aload 0, monitorenter, aload 0, monitorenter, aload 0, monitorexit, aload 0, monitorexit, return",
                "false # aload 0, monitorenter, ldc traps, pop, aload 0, monitorexit, return",
                "true # catch a b h, aload 0, monitorenter, a:, ldc traps, b:, h:, pop, aload 0, monitorexit, return",
                "false # catch a b h java/lang/Throwable, aload 0, monitorenter, a:, ldc traps, b:, h:, pop, aload 0,"
                        + " monitorexit, return",
                "false # aload 0, ifnull a, aload 0, monitorenter, a:, aload 0, monitorexit, return",
                "true # a:, aload 0, monitorenter, lconst_0, dup2, pop2, pop2, aload 0, monitorexit, goto a"
            })
    void pairsLocksAsHotSpotDoes(boolean pairs, String code) {
        assertThat(learn(V17, OBJECT).locksPair(method("f()V", code))).isEqualTo(pairs);
    }
}
