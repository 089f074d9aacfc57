package hazards;

import static hazards.Main.*;

import java.util.stream.IntStream;

/** Several results of one helper must survive recursion and other threads, bit for bit. */
final class Carriers {
    static void run() {
        say(recursive(4, 1));
        say(IntStream.range(0, 400).parallel().mapToLong(i -> recursive(3, i)).sum());
        say(Long.toHexString(payloads(Float.intBitsToFloat(0x7fc01234), Double.longBitsToDouble(0xfff8000000005678L), 3)));
        float zero = 0;
        say(Float.floatToRawIntBits(zero / zero) + " " + Float.floatToRawIntBits(Float.NaN));
        say(many(3));
    }

    static long recursive(int depth, int seed) {
        int a = seed;
        long b = seed;
        double c = seed;
        String d = "";
        for (int i = 0; i < 3; i++) {
            a = a * 31 + i; b = b * 17 + a; c = c / 3 + i; d = d + (a & 7);
            b += depth > 0 ? recursive(depth - 1, a) : 1;
            a ^= (int) b >> 3; c += a & 15; b -= d.length();
        }
        return a + b + (long) c + d.hashCode();
    }

    static long payloads(float f, double d, int rounds) {
        float g = 0;
        double e = 0;
        for (int i = 0; i < rounds; i++) {
            if (step(i) * step(i + 1) + step(i + 2) != -1) { g = f; e = d; }
            step(step(i + 3) * step(i + 4) + step(i + 5));
        }
        return Float.floatToRawIntBits(g) ^ Double.doubleToRawLongBits(e);
    }

    /** More values are live than a helper may have parameters. */
    static long many(long x) {
        long v0 = x + 0, v1 = x + 1, v2 = x + 2, v3 = x + 3, v4 = x + 4, v5 = x + 5,
                v6 = x + 6, v7 = x + 7, v8 = x + 8, v9 = x + 9, v10 = x + 10, v11 = x + 11,
                v12 = x + 12, v13 = x + 13, v14 = x + 14, v15 = x + 15, v16 = x + 16, v17 = x + 17,
                v18 = x + 18, v19 = x + 19, v20 = x + 20, v21 = x + 21, v22 = x + 22, v23 = x + 23,
                v24 = x + 24, v25 = x + 25, v26 = x + 26, v27 = x + 27, v28 = x + 28, v29 = x + 29,
                v30 = x + 30, v31 = x + 31, v32 = x + 32, v33 = x + 33, v34 = x + 34, v35 = x + 35;
        for (int i = 0; i < 2; i++) {
            v0 += v7; v1 += v8; v2 += v9; v3 += v10; v4 += v11; v5 += v12; v6 += v13; v7 += v14;
            v8 += v15; v9 += v16; v10 += v17; v11 += v18; v12 += v19; v13 += v20; v14 += v21; v15 += v22;
            v16 += v23; v17 += v24; v18 += v25; v19 += v26; v20 += v27; v21 += v28; v22 += v29; v23 += v30;
            v24 += v31; v25 += v32; v26 += v33; v27 += v34; v28 += v35; v29 += v0; v30 += v1; v31 += v2;
            v32 += v3; v33 += v4; v34 += v5; v35 += v6;
        }
        return v0 ^ v1 ^ v2 ^ v3 ^ v4 ^ v5 ^ v6 ^ v7 ^ v8 ^ v9 ^ v10 ^ v11 ^ v12 ^ v13 ^ v14 ^ v15 ^
                v16 ^ v17 ^ v18 ^ v19 ^ v20 ^ v21 ^ v22 ^ v23 ^ v24 ^ v25 ^ v26 ^ v27 ^ v28 ^ v29 ^ v30 ^ v31 ^
                v32 ^ v33 ^ v34 ^ v35;
    }
}
