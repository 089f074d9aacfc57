package dev.phin.api;

import java.util.HexFormat;

/** Spells names and numbers for people, the same in every locale. */
public final class Text {
    private Text() {}

    /** Escapes whatever a terminal or a log would not show as itself. Names in class files can hold anything. */
    public static String printable(String text) {
        StringBuilder out = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); ) {
            int c = text.codePointAt(i);
            int end = i + Character.charCount(c);
            switch (Character.getType(c)) {
                case Character.CONTROL,
                        Character.FORMAT,
                        Character.SURROGATE,
                        Character.LINE_SEPARATOR,
                        Character.PARAGRAPH_SEPARATOR -> {
                    for (int unit = i; unit < end; unit++) {
                        out.append("\\u").append(HexFormat.of().toHexDigits(text.charAt(unit)));
                    }
                }
                default -> out.appendCodePoint(c);
            }
            i = end;
        }
        return out.toString();
    }

    /** As in {@code 13,023}. A Formatter would add a noticeable part to a short run. */
    public static String number(long value) {
        StringBuilder digits = new StringBuilder().append(value);
        for (int at = digits.length() - 3; at > (value < 0 ? 1 : 0); at -= 3) {
            digits.insert(at, ',');
        }
        return digits.toString();
    }

    /** As in {@code 1 method} and {@code 2 classes}. */
    public static String count(long value, String noun) {
        return number(value) + ' ' + noun + (value == 1 ? "" : noun.endsWith("s") ? "es" : "s");
    }

    /** As in {@code 1,000 -> 953 bytes (-4.7%)}. */
    public static String change(long before, long after) {
        if (before == after || before == 0) {
            return count(after, "byte") + (before == after ? " (unchanged)" : "");
        }
        long permille = Math.round(Math.abs(after - before) * 1000.0 / before);
        return number(before) + " -> " + count(after, "byte") + " (" + (after < before ? '-' : '+') + permille / 10
                + '.' + permille % 10 + "%)";
    }
}
