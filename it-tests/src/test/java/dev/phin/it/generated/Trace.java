package dev.phin.it.generated;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a method did. The events must stay exactly as they are; of the rest, optimized code may have less. */
final class Trace {
    /** Values that are too large to keep are hashed. */
    record Event(String what, long value, long heap) {}

    private static final Pattern NULL_VARIABLE = Pattern.compile("because \"(v\\d+)\" is null");

    final List<Event> events = new ArrayList<>();

    /** By field name. */
    final Map<String, Integer> reads = new TreeMap<>();

    /** By a variable's name and the index of the event that follows. */
    final Map<String, Object> variables = new LinkedHashMap<>();

    /** Of each {@link NullPointerException}. */
    final List<String> messages = new ArrayList<>();

    /** Throws unless this could be the optimized form of the other. */
    void requireLike(Trace original, String method) {
        if (!events.equals(original.events)) {
            int index = Arrays.mismatch(original.events.toArray(), events.toArray());
            throw differs(method + " at event " + index, original.from(index), from(index));
        }
        reads.forEach((field, count) -> {
            if (count > original.reads.getOrDefault(field, 0)) {
                throw differs(method + " in its reads of " + field, original.reads.get(field), count);
            }
        });
        variables.forEach((name, value) -> {
            if (!original.variables.getOrDefault(name, value).equals(value)) {
                throw differs(method + " in the variable " + name, original.variables.get(name), value);
            }
        });
        for (int i = 0; i < messages.size(); i++) {
            // A parameter may stand in for a copy of it, and a variable for a field that it was just stored in.
            Matcher before = NULL_VARIABLE.matcher(original.messages.get(i));
            Matcher after = NULL_VARIABLE.matcher(messages.get(i));
            if (before.find() && after.find() && !before.group(1).equals(after.group(1))) {
                throw differs(method + " in a message", original.messages.get(i), messages.get(i));
            }
        }
    }

    private List<Event> from(int index) {
        return events.subList(index, Math.min(index + 2, events.size()));
    }

    private static IllegalStateException differs(String where, Object expected, Object found) {
        return new IllegalStateException(
                "the programs differ: " + where + ": expected " + expected + " but found " + found);
    }
}
