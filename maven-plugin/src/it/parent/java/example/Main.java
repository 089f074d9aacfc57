package example;

public class Main {
    public static void main(String[] args) {
        System.out.print(new Main().digest(100));
    }

    /** Has repeated code to remove, and is long enough to split at a limit of 100 bytes. */
    public long digest(int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            int unused = i + count;
            if (i % 3 == 0) {
                sum = (sum ^ (sum >>> 7)) * 31 + i;
                sum = (sum + (sum << 3)) % 1_000_003;
            } else if (i % 3 == 1) {
                sum = (sum ^ (sum >>> 5)) * 37 - i;
                sum = (sum + (sum << 3)) % 1_000_003;
            } else {
                sum = (sum | 0x55) * 41 + (long) i * i;
                sum = (sum ^ (sum >>> 11)) * 43 + count;
                sum = (sum ^ (sum >>> 13)) * 47 + (sum & 0xff);
                sum = (sum ^ (sum >>> 3)) * 53 + (sum & 0x7f) * i;
                sum = (sum + (sum << 3)) % 1_000_003;
            }
        }
        return sum;
    }
}
