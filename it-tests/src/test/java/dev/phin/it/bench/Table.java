package dev.phin.it.bench;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Prints a Markdown table, each row as soon as it is known. */
final class Table {
    Table(String... headings) {
        row(List.of(headings));
        System.out.println("| --- |" + " ---: |".repeat(headings.length - 1));
    }

    /** A list among the cells counts as its elements. */
    void row(Object... cells) {
        List<String> texts = Stream.of(cells)
                .flatMap(cell -> cell instanceof List<?> several ? several.stream() : Stream.of(cell))
                .map(String::valueOf)
                .toList();
        System.out.println("| " + String.join(" | ", texts) + " |");
    }

    @SuppressWarnings("AnnotateFormatMethod")
    static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
