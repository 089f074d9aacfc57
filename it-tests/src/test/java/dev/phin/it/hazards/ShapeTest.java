package dev.phin.it.hazards;

import static org.assertj.core.api.Assertions.assertThat;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.INSTANCEOF;
import static org.objectweb.asm.Opcodes.NEW;

import dev.phin.api.Optimizer;
import dev.phin.api.Options;
import dev.phin.api.Report;
import dev.phin.engine.Outcome;
import dev.phin.it.rig.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.TypeReference;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** What reflection, debuggers, agents and the JIT compilers see of the optimized programs. */
class ShapeTest {
    private static final String OPTIMIZED = "dev.phin.it.hazards.Build#optimized";

    @ParameterizedTest
    @MethodSource(OPTIMIZED)
    void onlyHelpersAreAdded(Build build) throws IOException {
        assertThat(members(build)).isEqualTo(members(Build.ORIGINAL));
    }

    private static List<String> members(Build build) throws IOException {
        List<String> members = new ArrayList<>();
        for (ClassNode type : build.classes()) {
            members.add(type.name + " " + type.version + " " + type.access);
            type.fields.forEach(field -> members.add(field.access + " " + field.name + field.desc));
            ownMethods(type)
                    .forEach(method ->
                            members.add(method.access + " " + method.name + method.desc + parameterNames(method)));
        }
        return members;
    }

    private static List<String> parameterNames(MethodNode method) {
        return Stream.ofNullable(method.localVariables)
                .flatMap(List::stream)
                .filter(variable ->
                        variable.start.equals(method.instructions.getFirst()) && !variable.name.equals("this"))
                .map(variable -> variable.index + variable.name)
                .sorted()
                .toList();
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = "SPLIT.*")
    void helpersAreHiddenAndCompilable(Build build) throws IOException {
        assertThat(methods(build).filter(Classes::isHelper)).isNotEmpty().allSatisfy(helper -> {
            assertThat(helper.access & ~ACC_STATIC).isEqualTo(ACC_PRIVATE | ACC_SYNTHETIC);
            assertThat(helper.visibleAnnotations).isNull();
            List<Type> types = new ArrayList<>(List.of(Type.getArgumentTypes(helper.desc)));
            assertThat(types.size() + ((helper.access & ACC_STATIC) == 0 ? 1 : 0))
                    .isLessThanOrEqualTo(30);
            types.add(Type.getReturnType(helper.desc));
            assertThat(types).doesNotContain(Type.BOOLEAN_TYPE, Type.BYTE_TYPE, Type.CHAR_TYPE, Type.SHORT_TYPE);
        });
    }

    @Test
    void splittingAgainTakesNewNames() throws IOException, ReflectiveOperationException {
        byte[] once = Files.readAllBytes(Build.SPLIT_LESS.folder().resolve("hazards/Carriers.class"));
        byte[] twice = Classes.optimize(once, Options.builder().selfCheck(true).splitLimit(30));

        assertThat(Classes.load(twice).getDeclaredMethods())
                .hasSizeGreaterThan(Classes.read(once).methods.size());
        assertThat(Classes.read(twice).methods)
                .extracting(method -> method.name)
                .doesNotHaveDuplicates();
    }

    /** With anything on the stack there, HotSpot cannot enter compiled code in the middle of the loop. */
    @ParameterizedTest
    @MethodSource(OPTIMIZED)
    void loopsStartWithAnEmptyStack(Build build) throws IOException {
        List<FrameNode> headers = new ArrayList<>();
        methods(build)
                .forEach(method -> Classes.instructions(method).forEach(insn -> {
                    if (insn instanceof JumpInsnNode jump
                            && method.instructions.indexOf(jump.label) < method.instructions.indexOf(jump)) {
                        AbstractInsnNode frame = jump.label;
                        while (!(frame instanceof FrameNode)) {
                            frame = frame.getNext();
                        }
                        headers.add((FrameNode) frame);
                    }
                }));
        assertThat(headers).isNotEmpty().allMatch(frame -> frame.stack.isEmpty());
    }

    @ParameterizedTest
    @EnumSource(names = {"ROUNDTRIP", "DEFAULT", "SPLIT"})
    void framesKeepTheParameters(Build build) throws IOException {
        for (ClassNode type : build.classes()) {
            ownMethods(type).forEach(method -> {
                List<Object> declared =
                        new ArrayList<>((method.access & ACC_STATIC) == 0 ? List.of(type.name) : List.of());
                Stream.of(Type.getArgumentTypes(method.desc))
                        .map(ShapeTest::inFrames)
                        .forEach(declared::add);
                for (AbstractInsnNode insn : method.instructions) {
                    if (insn instanceof FrameNode frame) {
                        assertThat(frame.local.stream()
                                        .limit(declared.size())
                                        .map(item -> item.equals(Opcodes.UNINITIALIZED_THIS) ? type.name : item))
                                .as(method.name)
                                .isEqualTo(declared);
                    }
                }
            });
        }
    }

    private static Object inFrames(Type type) {
        return switch (type.getSort()) {
            case Type.OBJECT, Type.ARRAY -> type.getInternalName();
            case Type.LONG -> Opcodes.LONG;
            case Type.FLOAT -> Opcodes.FLOAT;
            case Type.DOUBLE -> Opcodes.DOUBLE;
            default -> Opcodes.INTEGER;
        };
    }

    @Test
    void localsKeepTheirNamesAndSignatures() throws IOException {
        MethodNode method = Build.ROUNDTRIP.method("Annotated", "marked");

        assertThat(method.localVariables)
                .extracting(variable -> variable.name)
                .contains("value", "rounds", "list", "i")
                .doesNotContain("dead");
        assertThat(method.localVariables)
                .filteredOn(variable -> variable.name.equals("list"))
                .allSatisfy(list -> {
                    assertThat(list.signature).isEqualTo("Ljava/util/List<Ljava/lang/String;>;");
                    assertThat(method.visibleLocalVariableAnnotations)
                            .anyMatch(mark -> mark.start.contains(list.start)
                                    && mark.end.contains(list.end)
                                    && mark.index.contains(list.index));
                });
    }

    @ParameterizedTest
    @MethodSource(OPTIMIZED)
    void typeAnnotationsStayWithTheirInstructions(Build build) throws IOException {
        List<Integer> opcodes = new ArrayList<>();
        methods(build).forEach(method -> {
            Classes.instructions(method)
                    .filter(insn -> insn.visibleTypeAnnotations != null)
                    .forEach(insn -> opcodes.add(insn.getOpcode()));
            for (TryCatchBlockNode handler : method.tryCatchBlocks) {
                if (handler.visibleTypeAnnotations != null) {
                    assertThat(handler.type).isEqualTo("java/lang/ArithmeticException");
                    assertThat(new TypeReference(handler.visibleTypeAnnotations.getFirst().typeRef)
                                    .getTryCatchBlockIndex())
                            .isEqualTo(method.tryCatchBlocks.indexOf(handler));
                }
            }
        });
        assertThat(opcodes).contains(NEW, INSTANCEOF).isSubsetOf(NEW, INSTANCEOF, CHECKCAST);
    }

    @ParameterizedTest
    @EnumSource(names = {"DEFAULT", "SIZE"})
    void whatOthersMayReplaceIsNotInlined(Build build) throws IOException {
        assertThat(Classes.instructions(build.method("Annotated", "calls")).filter(MethodInsnNode.class::isInstance))
                .extracting(call -> ((MethodInsnNode) call).name)
                .containsExactly("hooked", "open", "locked");
    }

    /** So none crosses a size at which HotSpot stops inlining or compiling it. */
    @Test
    void noMethodGrows() throws IOException {
        Report report = new Optimizer(Options.builder().splitLimit(8000).build())
                .optimize(Build.ORIGINAL.folder(), Folders.fresh("hazards/sizes"));

        assertThat(report.count(Outcome.REWRITTEN)).isPositive();
        assertThat(report.largest())
                .isNotEmpty()
                .allMatch(
                        method -> method.result().sizeAfter() <= method.result().sizeBefore());
    }

    private static Stream<MethodNode> ownMethods(ClassNode type) {
        return type.methods.stream().filter(method -> !Classes.isHelper(method));
    }

    private static Stream<MethodNode> methods(Build build) throws IOException {
        return build.classes().stream().flatMap(type -> type.methods.stream());
    }
}
