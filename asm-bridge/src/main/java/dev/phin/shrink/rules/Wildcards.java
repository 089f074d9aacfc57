package dev.phin.shrink.rules;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A list of ProGuard's patterns, of which the first that matches decides. Each wildcard is a group, for {@code <n>}. */
record Wildcards(List<String> patterns) {
    static final Wildcards ANY = new Wildcards(List.of("***"));

    private static final Pattern PART = Pattern.compile("\\*{1,3}|\\.\\.\\.|[?%]|<\\d+>|[^*?%<.]+|.");
    private static final Map<String, Pattern> COMPILED = Collections.synchronizedMap(new WeakHashMap<>());

    /** Whether the name matches. If so, what the wildcards stood for is added to the captures. */
    boolean matches(String name, List<String> captures) {
        for (String pattern : patterns) {
            boolean isNegated = pattern.startsWith("!");
            if (matches(
                    isNegated ? pattern.substring(1) : pattern,
                    name,
                    isNegated ? new ArrayList<>(captures) : captures)) {
                return !isNegated;
            }
        }
        return patterns.getLast().startsWith("!");
    }

    /** The one name that it matches, if it has no wildcard. */
    @Nullable
    String exactName(List<String> captures) {
        String name = patterns.size() == 1 ? substitute(patterns.getFirst(), captures) : "*";
        return name.chars().anyMatch(c -> "*?%!<".indexOf(c) >= 0) ? null : name;
    }

    private static String substitute(String pattern, List<String> captures) {
        String text = pattern;
        for (int i = 0; i < captures.size() && text.indexOf('<') >= 0; i++) {
            text = text.replace("<" + (i + 1) + ">", captures.get(i));
        }
        return text;
    }

    private static boolean matches(String pattern, String name, List<String> captures) {
        String text = substitute(pattern, captures);
        if (text.equals(name)) {
            return true;
        }
        Matcher matcher = COMPILED.computeIfAbsent(text, Wildcards::compile).matcher(name);
        if (!matcher.matches()) {
            return false;
        }
        for (int group = 1; group <= matcher.groupCount(); group++) {
            captures.add(Objects.requireNonNullElse(matcher.group(group), ""));
        }
        return true;
    }

    private static Pattern compile(String pattern) {
        // A list of parameters may be empty where it has three dots, and then so are the commas around them.
        String regex = PART.matcher(pattern.replace(",...", "...").replace("...,", "..."))
                .replaceAll(part -> Matcher.quoteReplacement(
                        switch (part.group()) {
                            case "***" -> "([^,]*)";
                            case "**" -> "([^,\\[]*)";
                            case "*" -> "([^.,\\[]*)";
                            case "..." -> "(.*)";
                            case "?" -> "([^.,])";
                            case "%" -> "(boolean|byte|char|short|int|long|float|double|void)";
                            default -> part.group().matches("<\\d+>") ? ".*" : Pattern.quote(part.group());
                        }));
        return Pattern.compile(regex);
    }
}
