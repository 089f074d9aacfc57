package dev.phin.shrink.rename;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Restores the classes, methods and lines in a stack trace, or in a log that has some. */
public final class Retracer {
    private static final String NAME = "[\\p{javaJavaIdentifierPart}.-]";

    /** What a logger put ahead; the loader and the module; class, method, file and line; and what it put behind. */
    private static final Pattern FRAME = Pattern.compile(
            "(.*?\\bat\\s+(?:[^\\s/(]*+/){0,2})(" + NAME + "+)\\.([^.\\s(]++)\\(([^():]*+)(?::(\\d{1,9}))?\\)(.*)");

    private static final Pattern WORD = Pattern.compile("(?:\\[+L)?(" + NAME + "+)");

    private final Mapping mapping;

    public Retracer(Mapping mapping) {
        this.mapping = mapping;
    }

    /** One line may stand for several: the frames of inlined methods, or alternatives, which are marked. */
    public List<String> retrace(String line) {
        Matcher frame = FRAME.matcher(line);
        if (!frame.matches()) {
            return List.of(restoreClasses(line));
        }
        if (mapping.originalOf(frame.group(2)) == null) {
            return List.of(line);
        }
        int number = frame.group(5) == null ? -1 : Integer.parseInt(frame.group(5));
        List<String> lines = new ArrayList<>();
        for (List<Mapping.Frame> stack : mapping.retrace(new Mapping.Frame(frame.group(2), frame.group(3), number))) {
            String start =
                    lines.isEmpty() ? frame.group(1) : frame.group(1).replaceFirst("\\bat(?=\\s+\\S*$)", "<OR> at");
            for (Mapping.Frame place : stack) {
                lines.add(start
                        + place.owner()
                        + '.'
                        + place.method()
                        + '('
                        + fileOf(place, frame.group(4))
                        + (place.line() < 0 ? "" : ":" + place.line())
                        + ')'
                        + frame.group(6));
            }
        }
        return List.copyOf(lines);
    }

    private String fileOf(Mapping.Frame place, String shown) {
        if (shown.equals("Native Method")) {
            return shown;
        }
        String simple =
                place.owner().substring(place.owner().lastIndexOf('.') + 1).replaceFirst("(?<=.)\\$.*", "");
        String guess = shown.startsWith(simple + '.') ? shown : simple + ".java";
        return Objects.requireNonNullElse(mapping.fileOf(place.owner()), guess);
    }

    /** A short word without a package is a class only where an exception's name stands. */
    private String restoreClasses(String line) {
        return WORD.matcher(line).replaceAll(word -> {
            String name = word.group(1);
            int end = name.length();
            // It may be followed by a member, or end a sentence.
            while (end > 0 && mapping.originalOf(name.substring(0, end)) == null) {
                end = name.lastIndexOf('.', end - 1);
            }
            boolean isClass = end > 0 && (name.lastIndexOf('.', end - 1) >= 0 || startsException(line, word));
            return Matcher.quoteReplacement(
                    isClass
                            ? line.substring(word.start(), word.start(1))
                                    + mapping.originalOf(name.substring(0, end))
                                    + name.substring(end)
                            : word.group());
        });
    }

    private static boolean startsException(String line, MatchResult word) {
        return (word.end() == line.length() || line.charAt(word.end()) == ':')
                && line.substring(0, word.start()).matches("\\s*|.*(Caused by: |Suppressed: |in thread \".*\" )");
    }
}
