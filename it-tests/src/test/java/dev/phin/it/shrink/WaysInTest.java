package dev.phin.it.shrink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each program reaches code in a way that no instruction shows. */
class WaysInTest {
    private static final String TARGET = "public static class Target { public String toString() { return \"hit\"; } }";

    @ParameterizedTest
    @MethodSource
    void staysReachable(String body, String types, String input, String[] resources, @TempDir Path folder)
            throws Throwable {
        Application before = Application.of(folder, body, types, resources);
        Application after = before.shrink();

        assertThat(after.run(input)).isEqualTo(before.run(input));
        assertThat(after.names()).doesNotContain("lib/Unused.class");
        assertThat(before.shrink(Application.RENAMED).run(input)).isEqualTo(before.run(input));
    }

    private static Arguments way(String name, String body, String types, String input, String... resources) {
        return argumentSet(name, body, types, input, resources);
    }

    static Stream<Arguments> staysReachable() {
        return Stream.of(
                way(
                        "a constant name",
                        "return Class.forName(\"lib.Lib$Target\").getConstructor().newInstance();",
                        TARGET,
                        ""),
                way(
                        "a name that is put together, through a wrapper",
                        "return load(\"lib.Lib$\" + input + \"get\");",
                        TARGET
                                + "static Object load(String name) throws Exception { return Class.forName(name).newInstance(); }",
                        "Tar"),
                way(
                        "a cast that bounds an outside name",
                        "return ((Codec) Class.forName(input).newInstance()).code();",
                        "interface Codec { int code(); } public static class Zip implements Codec { public int code() { return 7; } }",
                        "lib.Lib$Zip"),
                way("a name in a resource", """
                    Properties settings = new Properties();
                    try (InputStream in = Lib.class.getResourceAsStream("/settings.properties")) { settings.load(in); }
                    return Class.forName(settings.getProperty("type")).newInstance();""", TARGET, "", "settings.properties", "type=lib.Lib$Target"),
                way(
                        "services, in order",
                        "String all = \"\"; for (Codec codec : ServiceLoader.load(Codec.class)) all += codec.code(); return all;",
                        """
                    public interface Codec { int code(); }
                    public static class A implements Codec { public int code() { return 1; } }
                    public static class B implements Codec { public int code() { return 2; } }""",
                        "",
                        "META-INF/services/lib.Lib$Codec",
                        "lib.Lib$B\nlib.Lib$A\n"),
                way(
                        "listed fields",
                        "Set<String> all = new TreeSet<>(); for (var field : Bean.class.getDeclaredFields()) all.add(field.getName()); return all;",
                        "static class Bean { int count; String name; }",
                        ""),
                way(
                        "a method handle",
                        "return MethodHandles.lookup().findStatic(Lib.class, \"hidden\", MethodType.methodType(int.class)).invoke();",
                        "static int hidden() { return 3; }",
                        ""),
                way("the values of an enum", "return EnumSet.allOf(Colour.class);", "enum Colour { RED, GREEN }", ""),
                way(
                        "the default serialVersionUID",
                        "return ObjectStreamClass.lookup(new Data().getClass()).getSerialVersionUID();",
                        "static class Data implements Serializable { int value; public void neverCalled() {} }",
                        ""),
                way("an interface that a default method initializes", "new Impl(); return log;", """
                    static String log = "";
                    interface Marked { String MARK = log += "initialized"; default void neverCalled() {} }
                    static class Impl implements Marked {}""", ""),
                way(
                        "a name made from that of another class",
                        "return Class.forName(join(Face.class.getName(), \"$impl\", input)).newInstance();",
                        """
                        interface Face {}
                        public static class Face_$impl { public String toString() { return "hit"; } }
                        static String join(String... parts) { return String.join("_", parts[0], parts[1]) + parts[2]; }""",
                        ""),
                way(
                        "the end of a name, and a cast",
                        "return Class.forName(input + \"Codec\").asSubclass(Base.class).getMethod(input.substring(8).toLowerCase()).invoke(null);",
                        "public static class Base {} public static class ZipCodec extends Base { public static int zip() { return 7; } }",
                        "lib.Lib$Zip"),
                way("a binder behind a field and a list", "return dump(List.of(new Outer()).get(0));", """
                        static class Outer { Inner inner = new Inner(); }
                        static class Inner { int neverRead = 3; }
                        static String dump(Object it) throws Exception {
                            String all = "";
                            for (var field : it.getClass().getDeclaredFields()) {
                                all += field.getName() + (field.getType().isPrimitive() ? field.get(it) : dump(field.get(it)));
                            }
                            return all;
                        }""", ""),
                way(
                        "a probe for a class",
                        "try { Class.forName(\"lib.Lib$Target\"); return true; } catch (ClassNotFoundException e) { return false; }",
                        TARGET,
                        ""));
    }
}
