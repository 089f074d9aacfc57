package hazards;

/** Methods with handlers and locks, for a test that makes them fail at every place in turn. */
public final class Overflow {
    public static final Object LOCK = new Object();
    public static final StringBuilder LOG = new StringBuilder();

    static int depth;

    static int log(int value) {
        LOG.append(value).append('@').append(depth).append(Thread.holdsLock(LOCK) ? "L " : " ");
        return value % 7;
    }

    public static int wholeTry(int x) {
        depth = 0;
        x += log(x) * log(x + 1) + log(x + 2);
        try {
            x += log(x + 3) * log(x + 4);
        } finally {
            log(-1);
        }
        return x + log(x + 5) * log(x + 6) + log(x + 7);
    }

    public static int insideFinally(int x) {
        depth = 0;
        log(1);
        depth++;
        try {
            for (int i = 0; i < 2; i++) { x += log(x) * log(x + 1) + log(x + 2) * log(i); }
            x += log(x + 3) * log(x + 4) + log(x + 5) * log(x + 6);
            x += log(x + 7) * log(x + 8) + log(x + 9) * log(x + 10);
        } finally {
            depth--;
            log(-x);
        }
        return x;
    }

    public static int insideLock(int x) {
        depth = 0;
        synchronized (LOCK) {
            for (int i = 0; i < 2; i++) { x += log(x) * log(x + 1) + log(x + 2) * log(i); }
            x = x * x * 31 + (x >> 3) * 1000 + (x ^ 77) * (x | 1234) - (x & 555) * (x + 4321) + (x << 2) * (x - 99);
            x += log(x + 3) * log(x + 4) + log(x + 5) * log(x + 6);
        }
        return x + log(x);
    }

    public static int nestedHandlers(int x) {
        depth = 0;
        try {
            x += log(x) * log(x + 1) + log(x + 2) * log(x + 20) + log(x + 21) * log(x + 22) + log(x + 23) * log(x + 24);
            try {
                x += log(x + 3) * log(x + 4) + log(x + 5) * log(x + 30) + log(x + 31) * log(x + 32) + log(x + 33);
                x += log(x + 6) * log(x + 7) + log(x + 8) * log(x + 40) + log(x + 41) * log(x + 42) + log(x + 43);
            } catch (StackOverflowError e) {
                log(-x);
                throw e;
            }
            x += log(x + 9) * log(x + 10) + log(x + 11) * log(x + 50) + log(x + 51) * log(x + 52) + log(x + 53);
        } catch (VirtualMachineError e) {
            return log(-1000 - x);
        }
        return x;
    }

    public static int lockInsideTry(int x) {
        depth = 0;
        try {
            x += log(x) * log(x + 1) + log(x + 2);
            synchronized (LOCK) {
                try {
                    x += log(x + 3) * log(x + 4) + log(x + 5) * log(x + 6);
                    x += log(x + 7) * log(x + 8) + log(x + 9) * log(x + 10);
                } finally {
                    log(-1);
                }
            }
        } finally {
            log(-2);
        }
        return x;
    }

    public static int severalResults(int x) {
        depth = 0;
        long a = log(x);
        double b = log(x + 1);
        String c = "";
        try {
            log(2);
            for (int i = 0; i < 2; i++) { a += log(i) * log(x); b += log(i + 1) * log(x); c += log(i + 2); }
            log(log(3) * log(4) + log(5) * log(6));
            for (int i = 0; i < 2; i++) { a -= log(i) * log(x); b -= log(i + 3) * log(x); c += log(i + 4); }
            return log((int) a) + log((int) b) + log(c.length());
        } catch (VirtualMachineError e) {
            return log(-1);
        }
    }
}
