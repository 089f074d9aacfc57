String kind(long number) {
    return switch (number) {
        case 0L -> "zero";
        case byte small when small > 0 -> "byte " + small;
        case int medium -> "int " + medium;
        case long large -> "long " + large;
    };
}

void main() {
    for (long number : new long[] {0, 5, -5, 1L << 40}) {
        IO.print(kind(number) + ";");
    }
}
