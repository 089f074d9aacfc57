package hazards;

import java.lang.ref.WeakReference;

/** A test turns each call of {@code forgetThis} into the null store that Clojure would write. */
public final class Receiver {
    static int work;

    int field = 3;

    static int step(int amount) {
        return work += amount;
    }

    static void forgetThis() {}

    static WeakReference<Object> watched;

    static Receiver make() {
        Receiver made = new Receiver();
        watched = new WeakReference<>(made);
        return made;
    }

    static boolean isGone() {
        System.gc();
        return watched.get() == null;
    }

    public static String run() {
        return make().straight(1) + " " + make().afterLoop(1) + " " + make().inTry(1);
    }

    boolean straight(int x) {
        x += step(field) * step(x + 1) + step(x + 2) * step(field + 3);
        x += step(field) * step(x + 4) + step(x + 5) * step(field + 6);
        forgetThis();
        boolean gone = isGone();
        x += step(x) * step(x + 7) + step(x + 8) * step(x + 9);
        x += step(x) * step(x + 10) + step(x + 11) * step(x + 12);
        return gone;
    }

    boolean afterLoop(int x) {
        for (int i = 0; i < 2; i++) { x += step(field) * step(x + 1) + step(x + 2) * step(field + 3); }
        x += step(field);
        forgetThis();
        boolean gone = true;
        for (int i = 0; i < 2; i++) { gone &= isGone(); x += step(x) * step(x + 7) + step(x + 8) * step(x + 9); }
        return gone;
    }

    boolean inTry(int x) {
        try {
            x += step(field) * step(x + 1) + step(x + 2) * step(field + 3);
            forgetThis();
            x += step(x) * step(x + 7) + step(x + 8) * step(x + 9);
            return isGone() && step(x) * step(x + 10) + step(x + 11) != 12345;
        } catch (ArithmeticException e) {
            return false;
        }
    }
}
