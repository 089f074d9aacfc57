package dev.phin.shrink.rename;

import dev.phin.archive.ArchiveException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.JsonStringEncoder;

/** A mapping in ProGuard's format, as Phin, ProGuard and R8 write it. */
public final class Mapping {
    static final String HEADER = "# compiler: Phin\n# {\"id\":\"com.android.tools.r8.mapping\",\"version\":\"2.2\"}\n";

    private static final Pattern CLASS = Pattern.compile("(\\S.*?) -> (.+):\\s*");
    private static final Pattern METHOD = Pattern.compile(
            "\\s+(?:(\\d{1,9}):(\\d{1,9}):)?\\S+ ([^(]+)\\([^)]*\\)(?::(\\d{1,9})(?::(\\d{1,9}))?)? -> (.+?)\\s*");
    private static final Pattern FIELD = Pattern.compile("\\s+\\S+ [^(]+ -> .+");
    private static final Pattern FILE = Pattern.compile("\"fileName\"\\s*:\\s*\"((?:[^\"\\\\]|\\\\.)*+)\"");
    private static final int NONE = -1;

    /** A place in the original program. The line is negative if it is not known. */
    public record Frame(String owner, String method, int line) {}

    /** One row for a method. The rows of inlined methods come ahead of their callers', with the same new lines. */
    private static final class Row {
        final String owner;
        final String method;
        final int first;
        final int last;
        final int originalFirst;
        final int originalLast;
        boolean isSynthetic;

        Row(String home, Matcher row) {
            int dot = row.group(3).lastIndexOf('.');
            owner = dot < 0 ? home : row.group(3).substring(0, dot);
            method = row.group(3).substring(dot + 1);
            first = number(row.group(1));
            last = number(row.group(2));
            originalFirst = number(row.group(4));
            originalLast = number(row.group(5));
        }

        private static int number(@Nullable String digits) {
            return digits == null ? NONE : Integer.parseInt(digits);
        }

        Frame at(int line) {
            boolean isRange = originalLast > originalFirst && first != NONE;
            return new Frame(
                    owner,
                    method,
                    originalFirst == NONE
                            ? line
                            : !isRange ? originalFirst : line < 0 ? NONE : originalFirst + line - first);
        }
    }

    private final Map<String, String> originals = new HashMap<>();
    private final Map<String, String> files = new HashMap<>();

    /** By the new names of class and method. */
    private final Map<String, List<Row>> rows = new HashMap<>();

    /** The location names the text in messages. */
    public Mapping(String location, String text) throws ArchiveException {
        String original = null;
        String renamed = null;
        Row last = null;
        int number = 0;
        for (Iterator<String> lines = text.lines().iterator(); lines.hasNext(); ) {
            String line = lines.next();
            number++;
            Matcher file = FILE.matcher(line);
            Matcher type = CLASS.matcher(line);
            Matcher method = METHOD.matcher(line);
            if (line.isBlank() || line.stripLeading().startsWith("#")) {
                if (original != null && file.find()) {
                    files.put(original, file.group(1).replaceAll("\\\\(.)", "$1"));
                } else if (last != null && line.contains("com.android.tools.r8.synthesized")) {
                    last.isSynthetic = true;
                }
            } else if (type.matches()) {
                original = type.group(1);
                renamed = type.group(2);
                originals.put(renamed, original);
                last = null;
            } else if (original != null && method.matches()) {
                last = new Row(original, method);
                rows.computeIfAbsent(renamed + ' ' + method.group(6), _ -> new ArrayList<>(1))
                        .add(last);
            } else if (original != null && FIELD.matcher(line).matches()) {
                last = null;
            } else {
                throw new ArchiveException(location + ':' + number, "is no line of a mapping in ProGuard's format");
            }
        }
    }

    static String fileNote(String sourceFile) {
        StringBuilder note = new StringBuilder("# {\"id\":\"sourceFile\",\"fileName\":\"");
        JsonStringEncoder.getInstance().quoteAsString(sourceFile, note);
        return note.append("\"}\n").toString();
    }

    /** What a class was called, if the mapping has it. Names have dots. */
    public @Nullable String originalOf(String className) {
        return originals.get(className);
    }

    public @Nullable String fileOf(String originalClass) {
        return files.get(originalClass);
    }

    /** What a frame may have been. Each answer is a stack of frames, the innermost first. */
    public List<List<Frame>> retrace(Frame frame) {
        List<Row> all = rows.getOrDefault(frame.owner + ' ' + frame.method, List.of());
        List<Row> found = all.stream()
                .filter(row -> row.first != NONE && row.first <= frame.line && frame.line <= row.last)
                .toList();
        if (found.isEmpty()) {
            List<Row> bare = all.stream().filter(row -> row.first == NONE).toList();
            return all.isEmpty()
                    ? List.of(List.of(
                            new Frame(originals.getOrDefault(frame.owner, frame.owner), frame.method, frame.line)))
                    : (bare.isEmpty() ? callersIn(all) : bare)
                            .stream()
                                    .map(row -> List.of(
                                            row.first == NONE
                                                    ? row.at(frame.line)
                                                    : new Frame(row.owner, row.method, NONE)))
                                    .distinct()
                                    .toList();
        }
        List<List<Frame>> stacks = new ArrayList<>();
        for (int i = 0; i < found.size(); i++) {
            Row row = found.get(i);
            if (i == 0 || !isInlinedInto(found.get(i - 1), row)) {
                stacks.add(new ArrayList<>());
            }
            if (!row.isSynthetic || stacks.getLast().isEmpty()) {
                stacks.getLast().add(row.at(frame.line));
            }
        }
        return stacks.stream().distinct().toList();
    }

    private static boolean isInlinedInto(Row callee, Row caller) {
        return callee.first != NONE
                && callee.first == caller.first
                && callee.last == caller.last
                && caller.originalFirst != NONE;
    }

    private static List<Row> callersIn(List<Row> rows) {
        return IntStream.range(0, rows.size())
                .filter(i -> i + 1 == rows.size() || !isInlinedInto(rows.get(i), rows.get(i + 1)))
                .mapToObj(rows::get)
                .toList();
    }
}
