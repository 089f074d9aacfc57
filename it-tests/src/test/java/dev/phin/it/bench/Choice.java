package dev.phin.it.bench;

import java.util.List;
import java.util.function.Function;

/** The names on the command line, which pick what a benchmark runs. */
record Choice(List<String> given) {

    /** Those that are named, or all if none of them is. */
    <T> List<T> pick(List<T> all, Function<T, String> name) {
        List<T> named = all.stream().filter(item -> given.contains(name.apply(item))).toList();
        return named.isEmpty() ? all : named;
    }

    void requireAmong(List<String> known) {
        for (String name : given) {
            if (!known.contains(name)) {
                throw new IllegalArgumentException("there is no " + name + "; there are: " + String.join(", ", known));
            }
        }
    }
}
