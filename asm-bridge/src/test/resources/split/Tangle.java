import java.util.*;
import java.util.function.*;

/** Control flow and values of every kind, for cutting up at random. It returns a log of all that it does. */
public class Tangle implements Supplier<String> {
    private final StringBuilder log = new StringBuilder();
    private final int seed;
    private int depth;

    public Tangle() {
        this(new Random(1).nextBoolean() ? "ab".length() * 3 : new int[] {4, 5}[1]);
    }

    private Tangle(int seed) {
        int sum = 0;
        for (int i = 0; i < seed; i++) sum += i % 2 == 0 ? i : -1;
        this.seed = sum;
        log.append(sum > 2 ? "large" : "small");
    }

    @Override
    public String get() {
        for (int i = 0; i < 12; i++) {
            try {
                log.append(handlers(i)).append(numbers(i)).append(objects(i)).append(locks(i)).append('\n');
                log.append(interpret(new int[] {i % 7, 3, i % 5, 1, 4, i % 3, 6, 2, 0}, i));
            } catch (RuntimeException e) {
                log.append(e.getClass()).append(e.getStackTrace()[0].getLineNumber());
            }
        }
        return log.toString() + depth + seed;
    }

    private long interpret(int[] code, int input) {
        long total = input;
        double scale = 1;
        Object last = "none";
        int pc = 0;
        while (pc < code.length) {
            try {
                switch (code[pc++]) {
                    case 0: total += 100 / (input % 4); last = total;
                    case 1: scale *= 1.5; break;
                    case 2: last = String.valueOf(last).length(); total ^= last.hashCode(); continue;
                    case 3: if (input == 9) return -total; pc += input & 1; break;
                    case 4: for (int i = 0; i < input; i++) scale += code[i]; break;
                    case 5: throw new IllegalStateException("five " + total);
                    default: last = new StringBuilder(total > 5 ? "many" : "few").append(pc);
                }
                total++;
            } catch (ArithmeticException | ArrayIndexOutOfBoundsException e) {
                log.append(last).append(pc).append(scale);
            }
        }
        return total + (long) scale + last.toString().length();
    }

    private String handlers(int x) {
        String state = "start";
        int step = 0;
        try {
            depth++;
            try {
                step = 10 / (x % 3);
                state = "divided" + step;
                step += (new int[4][2])[x % 6].length;
            } catch (ArithmeticException e) {
                state += step;
                if (x > 7) throw new IllegalArgumentException(state);
            } finally {
                log.append(step++);
            }
            return state.substring(x % 9);
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            return state + step + e.getClass();
        } finally {
            depth--;
        }
    }

    private int locks(int x) {
        int result = x;
        synchronized (this) {
            for (int i = 0; i < 3; i++) {
                result = result * 3 + i;
                synchronized (log) {
                    if (result % 7 == 0) continue;
                    if (result % 11 == 0) return result;
                    log.append(Thread.holdsLock(log)).append(60 / (result % 13));
                }
                result += Thread.holdsLock(log) ? 1000 : 1;
            }
        }
        return Thread.holdsLock(this) ? -1 : result;
    }

    private static double numbers(int x) {
        int a = -x, b = x * 7;
        long c = (long) x << 40;
        float d = x / 3f;
        double e = -0.0;
        outer:
        for (int i = 0; i < 4; i++) {
            for (int j = i; j < 4; j++) {
                int swap = a;
                a = b - j;
                b = swap;
                if ((a ^ b) % 5 == 0) continue outer;
                c += a;
                if (c % 17 == 0) break outer;
                d -= b;
            }
            e += d * 0.5;
        }
        return a * 31.0 + b + c + d + 1 / e;
    }

    private static Object objects(int x) {
        List<Object> list = x % 2 == 0 ? new ArrayList<>() : new LinkedList<>();
        Number number = x > 4 ? (Number) Integer.valueOf(x) : (Number) Double.valueOf(x);
        CharSequence text = null;
        for (Iterator<String> words = List.of("a", "bb", "ccc").iterator(); words.hasNext(); ) {
            String word = words.next();
            switch (word) {
                case "a" -> text = new StringBuilder(x > 2 ? word : word + x);
                case "bb" -> list.add(text);
                default -> text = x == 3 ? null : word;
            }
            IntSupplier length = () -> word.length() + x;
            list.add(length.getAsInt() + number.intValue());
        }
        return list + "" + text;
    }
}

/** A recursion that runs out of stack, wherever that happens, must still run each finally block. */
class Overflow implements Supplier<String> {
    private int open;
    private long sum;

    @Override
    public String get() {
        try {
            descend("seed", 1);
        } catch (StackOverflowError e) {
            return "open: " + open;
        }
        return "no overflow";
    }

    private void descend(Object name, int n) {
        open++;
        try {
            sum += name.hashCode() * 31L + Integer.rotateLeft(n, 3) + Integer.bitCount(n * 12345);
            name = n % 2 == 0 ? "even" : "odd";
            sum += name.hashCode() * 37L + Integer.rotateLeft(n, 5) + Integer.bitCount(n * 54321);
            name = n % 3 == 0 ? "third" : name;
            sum += name.hashCode() * 41L + Integer.rotateLeft(n, 7) + Integer.bitCount(n * 11111);
            descend(name, n + 1);
        } finally {
            open -= name == null ? 1000 : 1;
        }
    }
}
