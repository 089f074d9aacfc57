package hazards;

/** A test makes the fields final, in a class version that allows these stores. */
public final class Swapped {
    static int number;
    static long[] table;

    private static void swapInit() {
        for (int i = 0; i < 3; i++) { number = number * 31 + i; table = new long[] {number, i, number * 1000L}; }
        for (int i = 0; i < 3; i++) { number = number * 17 + i; table = new long[] {table[2], number * 77L, i}; }
    }

    private static void bump() {
        number++;
    }

    public static long run() {
        long sum = number * number + number;
        swapInit();
        sum = sum * 31 + number * number + number + table[0] * table[1];
        bump();
        sum = sum * 31 + number * number + number;
        swapInit();
        return sum * 31 + number + table[0] * table[1];
    }
}
