package hazards;

import static hazards.Main.*;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;

/** Each method runs once, in the interpreter, which keeps whatever is in a slot. */
final class LettingGo {
    static WeakReference<Object> watched;

    static Object make() {
        Object object = new int[1];
        watched = new WeakReference<>(object);
        return object;
    }

    static void use(Object object) {
        step(object == null ? 0 : 1);
    }

    static void gone(String name) {
        System.gc();
        say(watched.get() == null ? name + " is gone" : "FAILED: " + name + " lingers");
    }

    static void run() {
        cleared();
        overwritten();
        slotReused();
        parameter(make());
        onOnePath(true);
        onlyOnTheStack(new int[2], 1);
        inHandler();
        inLoop();
        afterLoop(2);
        throughCallee();
        clearedInLargeMethod(1);
        parameterOfLargeMethod(make(), 1);
        madeInLargeMethod(1);
        repeated();
        fenced();
    }

    static void cleared() {
        Object o = make(); use(o); use(o); step(1); use(o);
        o = null;
        gone("cleared");
    }

    static void overwritten() {
        Object o = make(); use(o); step(1); use(o); use(o);
        o = "other";
        gone("overwritten");
        use(o);
    }

    static void slotReused() {
        { Object o = make(); use(o); step(1); use(o); use(o); }
        int number = 5;
        gone("under an int");
        step(number);
    }

    static void parameter(Object o) {
        use(o);
        o = null;
        gone("a parameter");
    }

    static void onOnePath(boolean clears) {
        Object o = make(); use(o);
        if (clears) { o = null; } else { step(1); }
        step(2);
        gone("on one path");
    }

    static void onlyOnTheStack(int[] counts, int x) {
        take(make(), x > 0 ? step(1) : counts[x], switch (x) { case 1 -> step(2); case 2 -> step(3); default -> 0; });
        gone("an operand");
    }

    static void take(Object o, int a, int b) {}

    static void inHandler() {
        Object o = make();
        try {
            use(o); o = null; step(1 / step(-work));
        } catch (ArithmeticException e) {
            gone("before a throw");
        }
    }

    static void inLoop() {
        Object o = make();
        for (int i = 0; i < 3; i++) {
            if (i == 2) { gone("in a loop"); }
            use(o);
            o = i;
        }
    }

    static void afterLoop(int rounds) {
        Object o = make();
        for (int i = 0; i < 2; i++) { use(o); }
        while (rounds > 0) { step(rounds--); }
        o = "other";
        gone("overwritten after a loop");
        use(o);
    }

    static void throughCallee() {
        step(twice(make()));
        gone("an argument of an inlined method");
    }

    private static int twice(Object o) {
        return o instanceof int[] && o != watched ? 1 : 0;
    }

    static void clearedInLargeMethod(int x) {
        Object o = make();
        x += step(x) * step(x + 1) + step(x + 2); use(o);
        x += step(x) * step(x + 3) + step(x + 4); use(o);
        o = null;
        gone("cleared in a large method");
        step(step(x) * step(x + 5) + step(x + 6));
    }

    static void parameterOfLargeMethod(Object o, int x) {
        for (int i = 0; i < 2; i++) { x += step(x) * step(x + 1) + step(x + 2); use(o); }
        use(o);
        o = null;
        gone("a parameter of a large method");
        step(step(x) * step(x + 5) + step(x + 6));
    }

    static void madeInLargeMethod(int x) {
        Object a = null;
        Object b = null;
        for (int i = 0; i < 2; i++) { x += step(x) * step(x + 1); a = "a" + x; b = make(); x ^= step(3); }
        for (int i = 0; i < 2; i++) { use(a); use(b); x += step(x) * step(x + 2); }
        b = null;
        gone("one of several results");
        for (int i = 0; i < 2; i++) { use(a); x += step(x) * step(x + 3); }
    }

    static void repeated() {
        Object o = make(); use(o); step(100); use(o); step(200); o = null; gone("a repeat"); step(300);
        o = make(); use(o); step(100); use(o); step(200); o = null; gone("a repeat"); step(300);
        o = make(); use(o); step(100); use(o); step(200); o = null; gone("a repeat"); step(300);
        o = make(); use(o); step(100); use(o); step(200); o = null; gone("a repeat"); step(300);
    }

    static void fenced() {
        Object o = make();
        System.gc();
        say(watched.get() == null ? "FAILED: the fence is gone" : "fenced");
        Reference.reachabilityFence(o);
    }
}
