package dev.phin.cli.view;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import java.util.List;

/** The difference between two listings, for a terminal. */
public final class Diff {
    private static final int CONTEXT = 3;
    private static final int FILE_NAME_LINES = 2;

    private Diff() {}

    /** The hunks of a unified diff. */
    public static String of(String before, String after, boolean colors) {
        List<String> old = before.lines().toList();
        var patch = DiffUtils.diff(old, after.lines().toList());
        StringBuilder out = new StringBuilder();
        UnifiedDiffUtils.generateUnifiedDiff("", "", old, patch, CONTEXT).stream()
                .skip(FILE_NAME_LINES)
                .forEach(line -> out.append(colors ? paint(line) : line).append('\n'));
        return out.toString();
    }

    private static String paint(String line) {
        int color = switch (line.charAt(0)) {
            case '-' -> 31;
            case '+' -> 32;
            case '@' -> 36;
            default -> 0;
        };
        return color == 0 ? line : "\033[" + color + "m" + line + "\033[0m";
    }
}
