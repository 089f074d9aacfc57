package hazards;

import static hazards.Main.*;

import java.util.function.Supplier;

/** A lambda that captures nothing is one object for each place where it is made. */
final class CallSites {
    static void run() {
        say(either(true) == either(true));
        say(either(true) == either(false));
        say(viaCallee() == made());
        Object[] all = repeats();
        say(all[0] == all[1] || all[1] == all[2] || all[2] == all[3]);
    }

    static Supplier<Object> either(boolean first) {
        if (first) { step(1); return Object::new; } else { step(2); return Object::new; }
    }

    static Supplier<Object> viaCallee() {
        return made();
    }

    private static Supplier<Object> made() {
        return Object::new;
    }

    static Object[] repeats() {
        Supplier<Object> a = Object::new; step(1000); step(2000); step(3000);
        Supplier<Object> b = Object::new; step(1000); step(2000); step(3000);
        Supplier<Object> c = Object::new; step(1000); step(2000); step(3000);
        Supplier<Object> d = Object::new; step(1000); step(2000); step(3000);
        return new Object[] {a, b, c, d};
    }
}
