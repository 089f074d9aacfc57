package dev.phin.hierarchy;

import static dev.phin.ir.Answer.NO;
import static dev.phin.ir.Answer.UNKNOWN;
import static dev.phin.ir.Answer.YES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.phin.ir.Member;
import dev.phin.verify.Asm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

class ClassHierarchyTest implements Opcodes {
    private static final String OBJECT = "java/lang/Object";

    private final Map<String, List<byte[]>> input = new HashMap<>();
    private final Map<String, List<byte[]>> dependencies = new HashMap<>();

    private static ClassNode type(String name, String superName, String... interfaces) {
        ClassNode node = Asm.type(V17, name, superName);
        node.interfaces.addAll(List.of(interfaces));
        return node;
    }

    private static ClassNode withField(ClassNode node, int access, String name) {
        node.visitField(access, name, "I", null, null);
        return node;
    }

    private static void add(Map<String, List<byte[]>> place, ClassNode... nodes) {
        for (ClassNode node : nodes) {
            place.computeIfAbsent(node.name, key -> new ArrayList<>()).add(Asm.bytes(node));
        }
    }

    private ClassHierarchy from(ClassNode self) {
        return new ClassHierarchy(
                self,
                new ClassIndex(
                        name -> input.getOrDefault(name, List.of()),
                        name -> dependencies.getOrDefault(name, List.of())));
    }

    private static Member field(String owner, String name) {
        return new Member(owner, name, "I", false);
    }

    @Test
    void subtypesComeFromTheInputAndTheJdk() {
        add(input, type("A", "java/util/ArrayList"), type("B", "A"), type("C", "Dep"));
        add(dependencies, type("Dep", "A"));
        ClassHierarchy known = from(type("T", OBJECT));
        assertThat(known.isSubtype("B", "java/util/Collection")).isEqualTo(YES);
        assertThat(known.isSubtype("[LB;", "[LA;")).isEqualTo(YES);
        assertThat(known.isSubtype("A", "B")).isEqualTo(NO);
        assertThat(known.isSubtype("[I", "[Ljava/lang/Object;")).isEqualTo(NO);
        assertThat(known.isSubtype("C", "Dep")).isEqualTo(YES);
        assertThat(known.isSubtype("C", "A")).isEqualTo(UNKNOWN);
    }

    @Test
    void aFactAboutTheJdkHoldsFromTheVersionOfTheClassOn() {
        assertThat(List.of(V1_8, V17, V21))
                .map(version -> from(Asm.type(version, "T", OBJECT))
                        .isSubtype("java/util/concurrent/ForkJoinPool", "java/lang/AutoCloseable"))
                .containsExactly(UNKNOWN, UNKNOWN, YES);
        assertThat(List.of(V1_8, V9))
                .map(version -> from(Asm.type(version, "T", OBJECT)).isPresent("java/lang/ProcessHandle"))
                .containsExactly(false, true);
        assertThat(from(Asm.type(V1_8, "T", OBJECT)).isSubtype("java/lang/String", "java/lang/CharSequence"))
                .isEqualTo(YES);
    }

    @Test
    void aClassOlderThanJava8CountsOnlyOnWhatItNames() {
        ClassHierarchy known = from(Asm.type(V1_5, "T", OBJECT, Asm.method("static f(Ljava/util/List;)V", "return")));
        assertThat(List.of("java/util/List", "java/util/Optional"))
                .map(known::isPresent)
                .containsExactly(true, false);
    }

    @Test
    void aNewerClassOfTheJdkIsSafeToCastToButAnInterfaceIsNot() {
        assertThat(List.of("java/lang/Runtime$Version", "java/lang/ProcessHandle", "java/lang/No"))
                .map(from(Asm.type(V1_8, "T", OBJECT))::isSafeToCastTo)
                .containsExactly(true, false, false);
    }

    @Test
    void aClassThatADependencyMayShadowGivesOnlyWhatBothSay() {
        add(input, withField(withField(type("Box", OBJECT), 0, "a"), 0, "b"), type("Impl", "Box"));
        add(dependencies, withField(withField(type("Box", OBJECT), ACC_VOLATILE, "a"), 0, "b"), type("Impl", OBJECT));
        ClassHierarchy known = from(type("T", OBJECT));
        assertThat(List.of(field("Box", "a"), field("Box", "b")))
                .map(known::isVolatile)
                .containsExactly(UNKNOWN, NO);
        assertThat(known.isSubtype("Impl", "Box")).isEqualTo(UNKNOWN);
    }

    @Test
    void onlyThePublicClassesOfTheBaseModuleAreAlwaysThere() {
        ClassHierarchy known = from(type("T", OBJECT));
        assertThat(List.of("java/util/List", "java/io/File")).allMatch(known::isPlatform);
        assertThat(List.of("java/sql/Date", "java/lang/AbstractStringBuilder", "java/lang/Compiler", "java/lang/No"))
                .noneMatch(known::isPlatform);
    }

    @Test
    void versionsThatDifferGiveNoFact() {
        add(input, type("Moved", "java/lang/Number"), type("Moved", OBJECT));
        add(input, withField(withField(type("F", OBJECT), ACC_VOLATILE, "a"), 0, "b"));
        add(input, withField(withField(type("F", OBJECT), 0, "a"), 0, "b"));
        ClassHierarchy known = from(type("T", OBJECT));
        assertThat(known.isSubtype("Moved", "java/lang/Number")).isEqualTo(UNKNOWN);
        assertThat(known.isVolatile(field("F", "a"))).isEqualTo(UNKNOWN);
        assertThat(known.isVolatile(field("F", "b"))).isEqualTo(NO);
    }

    @Test
    void aFieldsVolatilityIsKnownOnlyIfItResolves() {
        add(input, withField(withField(type("q/Base", OBJECT), ACC_PROTECTED | ACC_VOLATILE, "open"), 0, "hidden"));
        add(dependencies, withField(type("Dep", OBJECT), ACC_PUBLIC, "x"));
        ClassHierarchy known = from(withField(type("p/T", "q/Base"), ACC_STATIC, "own"));
        assertThat(known.isVolatile(field("p/T", "open"))).isEqualTo(YES);
        assertThat(known.isVolatile(field("p/T", "own"))).isEqualTo(NO);
        assertThat(List.of(field("p/T", "hidden"), field("p/T", "absent"), field("Dep", "x")))
                .allMatch(member -> known.isVolatile(member) == UNKNOWN);
        assertThat(from(type("p/T", "q/Base", "Missing")).isVolatile(field("p/T", "open")))
                .isEqualTo(UNKNOWN);
        assertThat(known.needsOwnReceiver(field("q/Base", "open"))).isEqualTo(YES);
        assertThat(from(type("q/T", "q/Base")).needsOwnReceiver(field("q/Base", "open")))
                .isEqualTo(NO);
    }

    @Test
    void initializersAreInherited() {
        add(input, Asm.type(V17, "Loud", OBJECT, Asm.method("static <clinit>()V", "return")), type("Sub", "Loud"));
        add(input, type("Far", "Missing"));
        ClassHierarchy known = from(type("T", OBJECT, "java/lang/Runnable"));
        assertThat(List.of("T", "Sub", "Far")).map(known::hasInitializer).containsExactly(NO, YES, UNKNOWN);
    }

    @Test
    void cyclesAndDamageAreHarmless() {
        add(input, type("A", "B", "B"), type("B", "A", "A"));
        input.put("Broken", List.of(new byte[] {1, 2, 3}));
        ClassHierarchy known = from(type("T", "A"));
        assertThat(known.isVolatile(field("A", "x"))).isEqualTo(UNKNOWN);
        assertThat(known.verifiesAs("A", "java/lang/Number")).isFalse();
        assertThat(known.needsOwnReceiver(field("B", "x"))).isEqualTo(UNKNOWN);
        assertThat(known.isInterface("Broken")).isEqualTo(UNKNOWN);
    }

    @Test
    void aJdkThatIsNamedRaisesTheFloor(@TempDir Path home) throws IOException {
        Path library = Files.createDirectories(home.resolve("jre/lib"));
        try (ZipOutputStream jar = new ZipOutputStream(Files.newOutputStream(library.resolve("rt.jar")))) {
            jar.putNextEntry(new ZipEntry(OBJECT + ".class"));
            jar.write(Asm.bytes(Asm.type(V1_8, OBJECT, null)));
        }
        try (ClassIndex index = ClassIndex.open(ClassSource.EMPTY, ClassSource.EMPTY, home)) {
            ClassHierarchy known = new ClassHierarchy(Asm.type(V1_5, "T", OBJECT), index);
            assertThat(known.isPlatform("java/util/Optional")).isTrue();
            assertThat(known.isPlatform("java/lang/Record")).isFalse();
        }
    }

    @Test
    void readsAnotherJdkFromItsImage(@TempDir Path home) throws IOException {
        Files.createSymbolicLink(home.resolve("lib"), Path.of(System.getProperty("java.home"), "lib"));
        try (ClassIndex index = ClassIndex.open(ClassSource.EMPTY, ClassSource.EMPTY, home)) {
            ClassHierarchy known = new ClassHierarchy(type("T", OBJECT), index);
            assertThat(List.of("java/sql/Driver", "java/lang/String", "java/lang/No", "No"))
                    .map(known::isInterface)
                    .containsExactly(YES, NO, UNKNOWN, UNKNOWN);
        }
    }

    @Test
    void refusesAFolderThatIsNoJdk(@TempDir Path home) {
        assertThatThrownBy(() -> ClassIndex.open(ClassSource.EMPTY, ClassSource.EMPTY, home))
                .hasMessageContaining("not a JDK");
    }
}
