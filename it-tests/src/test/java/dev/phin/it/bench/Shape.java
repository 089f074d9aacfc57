package dev.phin.it.bench;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Java source that grows in one dimension. The usual size is that of large code written by hand, and ten times as much
 * still fits a class file.
 */
record Shape(String name, int usual, IntFunction<String> source) {
    static final List<Shape> ALL = List.of(
            new Shape(
                    "classes",
                    200,
                    n -> each(n, "class C# { int f(int a) { return a > # ? new C0().f(a - 1) : a; } }")),
            members(
                    "methods",
                    200,
                    n -> each(
                            n,
                            "int v#; private int get#() { return v#; } int f#(int a) { if (a > get#()) { log(\"m#\"); } return a * #; }")),
            method("statements", 300, n -> each(n, "field = call(field + a, #);")),
            method("blocks", 200, n -> each(n, "if (call(a, #) > 0) { b += a; } else { b ^= #; }")),
            method("guards", 300, n -> each(n, "if (a == # * 3 && b > 0) { return call(b, #); }")),
            method("conditions", 300, n -> "if (" + each(n, "call(a, #) == b || ") + "a < 0) { b++; }"),
            method("loops", 120, n -> each(n, "for (int i = 0; i < a; i++) { b += call(i, #); }")),
            method(
                    "locals",
                    100,
                    n -> each(n, "int v# = call(a, #);") + "while (a-- > 0) { if (call(a, b) > 0) {"
                            + each(n, "v# += a;") + "} }" + each(n, "b += v#;")),
            method(
                    "references",
                    100,
                    n -> each(n, "Object v# = make(#); if (v# == null) { return #; }")
                            + each(n, "log(v#); v# = null;")),
            method(
                    "handlers",
                    150,
                    n -> each(n, "try { b += call(a, #); } catch (RuntimeException e) { log(e); b--; }")),
            method("locks", 100, n -> each(n, "synchronized (this) { b += call(a, #); }")),
            method(
                    "cases",
                    200,
                    n -> "while (a > 0) { switch (call(a, b)) {" + each(n, "case #: b = call(b, #); a--; break;")
                            + "default: a -= 2; } }"),
            method("returns", 300, n -> "switch (a) {" + each(n, "case # * 7: return call(b, # % 50);") + "}"),
            method(
                    "states",
                    150,
                    n -> "int s = 0; while (s >= 0) { switch (s) {"
                            + each(n, "case #: s = call(a, b) > 0 ? # + 1 : # / 2; break;") + "default: s = -1; } }"),
            method("fall-through", 400, n -> "switch (a) {" + each(n, "case #: b = call(a, b);") + "}"),
            method(
                    "string-cases",
                    150,
                    n -> "switch (String.valueOf(a)) {" + each(n, "case \"k#\": b = #; break;") + "}"),
            members(
                    "inlined-calls",
                    500,
                    n -> "private int get() { return field; } int run(int a, int b) {" + each(n, "b = call(b, get());")
                            + "return b; }"),
            method("elements", 500, n -> "log(new int[] {" + each(n, "# * 31,") + "});"),
            method(
                    "appends",
                    300,
                    n -> "StringBuilder s = new StringBuilder();" + each(n, "s.append(\"k\").append(a);") + "log(s);"),
            method("nested-ifs", 100, n -> each(n, "if (call(a, #) > 0) { b++;") + each(n, "} else { b -= #; }")),
            method("nested-loops", 30, n -> each(n, "while (call(a, #) > 0) { b++;") + each(n, "a--; }")),
            method(
                    "nested-trys",
                    20,
                    n -> each(n, "try { b += call(a, #);") + each(n, "} catch (IllegalStateException e) { log(e); }")),
            method("nested-calls", 50, n -> "b = " + each(n, "call(a + #,") + "b" + ")".repeat(n) + ";"));

    @Override
    public String toString() {
        return name;
    }

    private static Shape method(String name, int usual, IntFunction<String> body) {
        return members(name, usual, n -> "int run(int a, int b) {\n" + body.apply(n) + "\nreturn b; }");
    }

    private static Shape members(String name, int usual, IntFunction<String> members) {
        return new Shape(name, usual, n -> """
            class Sample {
                int field;
                static native int call(int a, int b);
                static native Object make(int a);
                static native void log(Object o);
            """ + members.apply(n) + "}");
    }

    /** A line for each number below {@code n}, which stands in for {@code #}. */
    private static String each(int n, String line) {
        return IntStream.range(0, n)
                .mapToObj(i -> line.replace("#", String.valueOf(i)))
                .collect(joining("\n"));
    }
}
