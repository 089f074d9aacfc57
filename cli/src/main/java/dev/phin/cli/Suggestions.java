package dev.phin.cli;

import dev.phin.api.Inspector;
import dev.phin.api.MethodPattern;
import dev.phin.inspect.Listing;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the methods whose names are nearest to one that matched nothing. */
final class Suggestions {
    private static final int CLASSES = 12;
    private static final int METHODS = 5;

    private record Scored<T>(T item, int distance) {}

    private Suggestions() {}

    static List<String> nearest(String pattern, List<Inspector.Item> classes) {
        String[] words = pattern.replaceFirst("(?s)\\(.*", "").split("[./#:]+", -1);
        String last = words[words.length - 1];
        String beforeLast = words.length > 1 ? words[words.length - 2] : "";
        // The last word may be meant as a class, or as a method of the word before it.
        List<Scored<Inspector.Item>> owners = new ArrayList<>();
        for (Inspector.Item item : classes) {
            owners.add(new Scored<>(item, Math.min(distance(last, item), distance(beforeLast, item))));
        }
        List<Scored<String>> names = new ArrayList<>();
        for (Inspector.Item owner : best(owners, CLASSES)) {
            names.add(new Scored<>(owner.name().replace('/', '.'), distance(last, owner)));
            for (Listing method : words.length > 1 ? methodsOf(owner) : List.<Listing>of()) {
                names.add(new Scored<>(
                        MethodPattern.spell(owner.name(), method.name(), method.descriptor()),
                        distance(beforeLast, owner) + distance(last, method.name())));
            }
        }
        return best(names, METHODS);
    }

    private static List<Listing> methodsOf(Inspector.Item owner) {
        try {
            return Listing.of(owner.specimen().get().bytes());
        } catch (RuntimeException damaged) {
            return List.of();
        }
    }

    private static int distance(String word, Inspector.Item item) {
        return distance(word, item.name().substring(item.name().lastIndexOf('/') + 1));
    }

    private static int distance(String a, String b) {
        return LevenshteinDistance.getDefaultInstance().apply(a.toLowerCase(Locale.ROOT), b.toLowerCase(Locale.ROOT));
    }

    /** The nearest few, without those that are far behind the first. */
    private static <T> List<T> best(List<Scored<T>> all, int count) {
        int least = all.stream().mapToInt(Scored::distance).min().orElse(0);
        return all.stream()
                .filter(scored -> scored.distance() <= least + 2)
                .sorted(Comparator.comparingInt(Scored::distance))
                .map(Scored::item)
                .distinct()
                .limit(count)
                .toList();
    }
}
