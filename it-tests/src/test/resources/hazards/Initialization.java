package hazards;

import static hazards.Main.*;

final class Initialization {
    static final class Read { static int field = announce("read"); }

    static final class Written { static int field = announce("written"); }

    static final class Made { static int field = announce("made"); Made(int ignored) {} }

    static final class Called { static int field = announce("called"); static void nothing() {} }

    /** Only an instance method with a body makes implementing classes initialize an interface. */
    interface Constants {
        int FIELD = announce("interface");

        static int large(int x) {
            return step(x) * step(x + 1) + step(x + 2) * step(x + 3) + step(x + 4) * step(x + 5) + step(x + 6) * step(x + 7);
        }
    }

    static final class Implementing implements Constants {}

    /** An instance escapes, and then the class fails. Its static methods throw from then on. */
    static final class Failing {
        int total;

        static {
            escaped = new Failing();
            if (escaped != null) {
                throw new IllegalStateException();
            }
        }

        int large(int x) {
            for (int i = 0; i < 2; i++) {
                x = step(x) * step(x + 1) + step(x + 2) * step(x + 3) + step(x + 4) * step(x + 5) + step(x + 6);
            }
            return x;
        }

        int repeats(int x) {
            step(x * 3 + 1); step(x * 5 + 2); step(x * 7 + 3); total++;
            step(x * 3 + 1); step(x * 5 + 2); step(x * 7 + 3); total--;
            step(x * 3 + 1); step(x * 5 + 2); step(x * 7 + 3); total *= 2;
            step(x * 3 + 1); step(x * 5 + 2); step(x * 7 + 3); total += 5;
            step(x * 3 + 1); step(x * 5 + 2); step(x * 7 + 3);
            return total;
        }

        int callsStatic() {
            return one();
        }

        private static int one() {
            return 1;
        }
    }

    static Failing escaped;

    static int announce(String name) {
        say("initializing " + name);
        return 0;
    }

    static void run() {
        int unused = Read.field;
        Written.field = announce("the value");
        new Made(announce("the argument"));
        Called.nothing();
        new Implementing();
        say("implemented");
        say(Constants.large(1));
        attempt("failing", Failing::new);
        say(escaped.large(1) + escaped.repeats(2));
        attempt("static call", () -> escaped.callsStatic());
    }
}
