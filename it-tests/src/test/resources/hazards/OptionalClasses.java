package hazards;

import static hazards.Main.*;

/** The classes whose names start with Absent are deleted after compiling. */
final class OptionalClasses {
    static class Base {
        int size() { return 1; }
    }

    static final class AbsentA extends Base {}

    static final class AbsentB extends Base {}

    static final class Source {
        static AbsentA a() { return null; }
        static AbsentB b() { return null; }
        static void take(AbsentA a) { step(1); }
        static void take(AbsentB b) { step(2); }
    }

    static void run() {
        say(OptionalClasses.class.getDeclaredMethods().length > 0);
        attempt("unused literal", () -> { Object unused = AbsentA.class; });
        attempt("unused array", () -> { Object unused = new AbsentA[0]; });
        attempt("cast of null", () -> cast(null));
        attempt("cast of a string", () -> cast(""));
        attempt("test of a string", () -> test(""));
        attempt("guarded", () -> guarded(false));
        attempt("unguarded", () -> guarded(true));
        say(twoTypes(true) == twoTypes(false));
        say(acrossHelpers(3));
    }

    static void cast(Object value) {
        AbsentA unused = (AbsentA) value;
    }

    static void test(Object value) {
        boolean unused = value instanceof AbsentB;
    }

    static void guarded(boolean present) {
        if (present) {
            say(AbsentA.class);
        } else {
            try {
                say(AbsentA.class);
            } catch (NoClassDefFoundError e) {
                say("not there");
            }
        }
    }

    /** The tails are alike, but to share them the verifier would have to load both classes. */
    static Object twoTypes(boolean first) {
        if (first) {
            AbsentA a = Source.a(); step(1); Source.take(a); step(2); return a;
        }
        AbsentB b = Source.b(); step(1); Source.take(b); step(2); return b;
    }

    static int acrossHelpers(int rounds) {
        AbsentA a = Source.a();
        AbsentB b = (AbsentB) (Object) null;
        int sum = 0;
        for (int i = 0; i < rounds; i++) {
            sum += step(i) * 3 + step(sum) * 5 + step(i + 1) * step(i + 2) + step(i + 3);
            Source.take(a);
            sum ^= step(7) * step(i + 11) + step(i + 4) * step(i + 5) + step(i + 6);
            Source.take(b);
            a = i > 1 ? Source.a() : a;
            sum -= step(13) + step(17);
        }
        return sum;
    }
}
