package dev.phin.api;

import dev.phin.archive.Input;
import dev.phin.engine.MethodFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/** The includes and excludes of one run. A pattern that ends like an archive's name also applies to archives. */
final class Selection {
    private final List<Rule> includes = new ArrayList<>();
    private final List<Rule> excludes = new ArrayList<>();

    private static final class Rule {
        final MethodPattern pattern;
        final int number;
        volatile boolean used;

        Rule(String text, int number) {
            pattern = new MethodPattern(text);
            this.number = number;
        }
    }

    Selection(Options options) {
        for (String text : options.includes()) {
            includes.add(new Rule(text, includes.size()));
        }
        for (String text : options.excludes()) {
            excludes.add(new Rule(text, includes.size() + excludes.size()));
        }
    }

    boolean includesArchive(String location) {
        return matchArchive(includes, location);
    }

    boolean excludesArchive(String location) {
        return matchArchive(excludes, location);
    }

    /** Chooses among the methods of an archive, which may itself have been included by name. */
    MethodFilter filter(boolean included) {
        return filter(included, null);
    }

    /** The watcher is told the number of each pattern that matches. */
    MethodFilter filter(boolean included, @Nullable IntConsumer watcher) {
        return new MethodFilter() {
            @Override
            public boolean accepts(String owner, String name, String descriptor) {
                boolean wanted = match(includes, owner, name, descriptor, watcher) || included || includes.isEmpty();
                return !match(excludes, owner, name, descriptor, watcher) && wanted;
            }
        };
    }

    /** For a match that an earlier run's watcher was told of. */
    void noteMatch(int number) {
        (number < includes.size() ? includes.get(number) : excludes.get(number - includes.size())).used = true;
    }

    /** Tries every rule, so that one that another covers does not look unused. */
    private static boolean match(
            List<Rule> rules, String owner, String name, String descriptor, @Nullable IntConsumer watcher) {
        boolean matched = false;
        for (int i = 0; i < rules.size(); i++) {
            Rule rule = rules.get(i);
            if (rule.pattern.accepts(owner, name, descriptor)) {
                if (watcher != null) {
                    watcher.accept(rule.number);
                }
                rule.used = true;
                matched = true;
            }
        }
        return matched;
    }

    private static boolean matchArchive(List<Rule> rules, String location) {
        boolean matched = false;
        for (Rule rule : rules) {
            String glob = rule.pattern.toString().strip().replace('\\', '/');
            String path = '/' + location.replace('\\', '/');
            // A bare name is matched against the file's name alone, or its star would span folders.
            if (Input.isArchiveName(glob)
                    && (glob.contains("/")
                            ? FilenameUtils.wildcardMatch(path, "*/" + glob)
                            : FilenameUtils.wildcardMatch(path.substring(path.lastIndexOf('/') + 1), glob))) {
                rule.used = true;
                matched = true;
            }
        }
        return matched;
    }

    List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        addUnused("include", includes, warnings);
        addUnused("exclude", excludes, warnings);
        return warnings;
    }

    private static void addUnused(String kind, List<Rule> rules, List<String> warnings) {
        for (Rule rule : rules) {
            if (!rule.used) {
                warnings.add("the " + kind + " pattern '" + rule.pattern + "' matches nothing");
            }
        }
    }
}
