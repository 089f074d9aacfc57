package dev.phin.it.bench;

import java.util.List;
import java.util.stream.Stream;

/** The names on the command line, which pick what a benchmark runs. A thing's name is what it prints as. */
record Choice(List<String> names) {

    /** Its message lists what there is to choose from. */
    static final class Unknown extends RuntimeException {
        private static final long serialVersionUID = 1;

        Unknown(String message) {
            super(message);
        }
    }

    Choice among(List<?>... kinds) {
        List<String> known =
                Stream.of(kinds).flatMap(List::stream).map(String::valueOf).toList();
        for (String name : names) {
            if (!known.contains(name)) {
                throw new Unknown("There is no " + name + ". There are: " + String.join(", ", known));
            }
        }
        return this;
    }

    boolean has(Object thing) {
        return names.contains(thing.toString());
    }

    /** Those that are named, or all if none of them is. */
    <T> List<T> pick(List<T> all) {
        List<T> named = all.stream().filter(this::has).toList();
        return named.isEmpty() ? all : named;
    }
}
