package dev.phin.it.bench;

import java.util.Locale;
import java.util.stream.Stream;

/** Prints a Markdown table, each row as soon as it is known. */
final class Table {
    Table(String... headings) {
        row((Object[]) headings);
        System.out.println("| --- |" + " ---: |".repeat(headings.length - 1));
    }

    void row(Object... cells) {
        System.out.println("| " + String.join(" | ", Stream.of(cells).map(String::valueOf).toList()) + " |");
    }

    static String format(String pattern, Object... values) {
        return new java.util.Formatter(Locale.ROOT).format(pattern, values).toString();
    }
}
