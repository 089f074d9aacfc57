package dev.phin.it.shrink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.phin.it.files.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Renaming, and the whole-program changes that come with it. */
class RenamingTest {
    private static final String STEPS = """
            interface Step { int step(int value); }
            static class Half implements Step {
                public int step(int value) { return value / 2; }
            }
            static class Invert implements Step {
                public int step(int value) {
                    return 100 / value;
                }
            }""";
    private static final String STEPPING =
            "Step step = input.isEmpty() ? new Half() : new Invert(); return step.step(0);";

    @TempDir
    Path folder;

    @ParameterizedTest
    @MethodSource
    void whatIsSeenStays(String body, String types) throws Throwable {
        Application before = Application.of(folder, body, types);
        assertThat(before.shrink(Application.RENAMED).run("")).isEqualTo(before.run(""));
    }

    static Stream<Arguments> whatIsSeenStays() {
        String plain = "static class Seen { public int hashCode() { return 1; } }";
        return Stream.of(
                argumentSet("a default toString", "return \"\" + new Seen();", plain),
                argumentSet("in a collection", "return List.of(new Seen());", plain),
                argumentSet(
                        "after a merge of paths",
                        "Object it = input.isEmpty() ? new Seen() : input; return it;",
                        plain),
                argumentSet(
                        "from a lambda",
                        "java.util.function.Supplier<Object> maker = Seen::new; return maker.get();",
                        plain),
                argumentSet("in an array", "return Arrays.toString(new Seen[] {new Seen()});", plain),
                argumentSet(
                        "in a record", "return new Box(new Seen()).toString();", plain + "record Box(Seen seen) {}"),
                argumentSet("the name of an instance's class", "return new Seen().getClass().getSimpleName();", plain),
                argumentSet(
                        "a logger's name",
                        "return java.util.logging.Logger.getLogger(Seen.class.getName()).getName();",
                        plain),
                argumentSet(
                        "an empty array's class",
                        "Object array = new Seen[0]; return array.getClass().getComponentType();",
                        plain),
                argumentSet("a caller's class", "return Seen.ask();", """
                        static class Seen { static Object ask() { return Names.ofCaller(); } }
                        static class Names {
                            static Object ofCaller() { return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass(); }
                        }"""),
                argumentSet("an inherited annotation", "return new Sub().getClass().getAnnotation(Mark.class);", """
                        @java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME) @java.lang.annotation.Inherited @interface Mark {}
                        @Mark static class Seen {}
                        static class Sub extends Seen {}"""),
                argumentSet(
                        "a member class",
                        "Object it = List.of(new Seen()).get(0); return it.getClass().getDeclaredClasses()[0];",
                        "static class Seen { static class Part {} }"),
                argumentSet(
                        "a supertype",
                        "return new Sub().getClass().getSuperclass();",
                        plain + "static class Sub extends Seen {}"),
                argumentSet(
                        "an exception",
                        "try { throw new Oops(); } catch (Oops e) { return e.toString(); }",
                        "static class Oops extends Exception {}"),
                argumentSet("a proxy's method", """
                        return ((Face) java.lang.reflect.Proxy.newProxyInstance(Face.class.getClassLoader(), new Class<?>[] {Face.class},
                                (proxy, method, args) -> method.getName() + args[0])).look(new Seen());""", plain + "interface Face { String look(Seen it); }"),
                argumentSet(
                        "an enclosing method",
                        "return make().getClass().getEnclosingMethod().getName();",
                        "static Object make() { return new Object() {}; }"),
                argumentSet(
                        "its type variable",
                        "return make().getClass().getGenericSuperclass();",
                        "static class Token<T> {} static <E> Object make() { return new Token<E>() {}; }"),
                argumentSet(
                        "a serializable lambda",
                        """
                        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                        new ObjectOutputStream(bytes).writeObject((Maker) Lib::made);
                        return ((Maker) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject()).make();""",
                        "interface Maker extends Serializable { String make(); } static String made() { return \"made\"; }"),
                argumentSet(
                        "a test for one of two siblings",
                        "Step step = input.isEmpty() ? new Half() : new Invert(); return step instanceof Invert;",
                        STEPS),
                argumentSet("a cast that fails", """
                        Step step = input.isEmpty() ? new Half() : new Invert();
                        try { return ((Invert) step).step(1); } catch (ClassCastException e) { return "refused"; }""", STEPS),
                argumentSet(
                        "a comparison of classes",
                        "Step one = new Half(), other = new Invert(); return one.getClass() == other.getClass();",
                        STEPS),
                argumentSet(
                        "a getter of null",
                        "Cell cell = input.isEmpty() ? null : new Cell(); try { return cell.get(); } catch (NullPointerException e) { return \"null\"; }",
                        "static class Cell { private int value; int get() { return value; } }"));
    }

    @Test
    void siblingsBecomeOneClassAndTheirFramesAreRestored() throws Exception {
        Application before = Application.of(folder, STEPPING, STEPS);
        Application after = before.shrink(Application.RENAMED);
        String expected = Run.java("-jar", before.jar(), "invert").err();
        Path trace = Files.writeString(
                folder.resolve("trace.txt"),
                Run.java("-jar", after.jar(), "invert").err());

        assertThat(after.names())
                .filteredOn(name -> name.endsWith(".class"))
                .hasSize(3)
                .noneMatch(name -> name.startsWith("lib/"));
        assertThat(trace).content().doesNotContain("Invert");
        assertThat(Run.phin("retrace", after.mapping(), trace).succeeds().out()).isEqualTo(expected);
    }

    @Test
    void theOutputCanBeShrunkAgainAndIsTheSameOnOneThread() throws Throwable {
        Application before = Application.of(folder, STEPPING, STEPS);
        byte[] onOneThread = Files.readAllBytes(
                before.shrink("--preset", "size", "--rename", "--threads", 1).jar());
        Application after = before.shrink(Application.RENAMED);

        assertThat(after.jar()).hasBinaryContent(onOneThread);
        assertThat(after.shrink(Application.RENAMED).run("")).isEqualTo("0");
    }

    @Test
    void aFolderGetsTheNewFilesAndLosesTheOld() throws Exception {
        Application.of(folder, STEPPING, STEPS);
        Path classes = folder.resolve("classes");
        Run.phin("shrink", classes, "--in-place", "--main", "app.Main", "--rename")
                .succeeds();

        assertThat(classes.resolve("lib/Lib.class")).doesNotExist();
        assertThat(folder.resolve("classes.mapping")).content().contains("lib.Lib -> $.");
        assertThat(Run.java("-cp", classes, "app.Main", "").succeeds().out()).isEqualToIgnoringNewLines("0");
    }

    @Test
    void theMappingOverwritesNoInput() throws Exception {
        Application application = Application.of(folder, STEPPING, STEPS);
        application.tryToShrink("--rename", "--mapping", application.jar()).failsWith("app.jar", "would overwrite");
        assertThat(application.output()).doesNotExist();
    }

    @Test
    void rulesAloneMeanWhatTheyDoInProGuard() throws Exception {
        Application application = Application.of(folder, STEPPING, STEPS + "static class Spare {}");
        Path rules = Files.writeString(folder.resolve("rules.pro"), """
                -keepnames class lib.Lib$Half, lib.Unused
                -keep,allowobfuscation class lib.Lib$Spare
                -keepclassmembernames class * { int step(int); }
                """);
        Application after = application.shrink("--rules-only", "--rename", "--rules", rules);

        assertThat(after.mapping())
                .content()
                .contains(
                        "lib.Lib$Half -> lib.Lib$Half:",
                        "lib.Lib$Spare ->",
                        "lib.Lib$Invert -> $.",
                        "step(int) -> step")
                .doesNotContain("lib.Unused", "run(java.lang.String) -> run");

        Files.writeString(rules, "-dontobfuscate\n-dontshrink\n");
        assertThat(application
                        .shrink("--rules-only", "--rename", "--rules", rules)
                        .names())
                .contains("lib/Unused.class", "lib/Lib.class");
    }

    @Test
    void bisectFindsTheChange() throws Exception {
        Application application = Application.of(
                folder,
                "try { return 1 / input.length(); } catch (Exception e) { if (e.getStackTrace()[0].getClassName().length() < 7) throw e; return 0; }",
                "");
        List<Object> command = new ArrayList<>(List.of("bisect", application.jar(), "--shrink", "--rename", "--"));
        command.addAll(Run.tool("java", "-XX:TieredStopAtLevel=1", "-jar", "{}", ""));

        assertThat(Run.phin(command.toArray()).succeeds().out()).contains("Change: rename lib.Lib", "--keep 'lib.Lib'");
    }
}
