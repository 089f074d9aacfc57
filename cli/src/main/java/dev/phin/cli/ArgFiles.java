package dev.phin.cli;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Replaces each {@code @FILE} with the arguments in that file.
 *
 * <p>People write these files in two ways: as for javac, with spaces between arguments and quotes around those that
 * hold one, or as for R8, with one argument a line and no quotes. picocli reads either but not both, and trips over
 * byte order marks. A backslash is always a plain character, so that Windows paths survive.
 */
final class ArgFiles {
    private static final String QUOTED = "\"([^\"]*)\"|(?<![^\\s=])'([^']*)'";

    private ArgFiles() {}

    static List<String> expand(String... arguments) throws IOException {
        List<String> args = new ArrayList<>();
        boolean options = true;
        for (String argument : arguments) {
            options &= !argument.equals("--");
            if (options && argument.length() > 1 && argument.startsWith("@")) {
                String file = argument.substring(1);
                int known = args.size();
                for (String line : TextFiles.read(file).split("\\R", -1)) {
                    addLine(line.replaceAll("^\\h+|\\h+$", ""), args);
                }
                for (String added : args.subList(known, args.size())) {
                    if (added.indexOf('\ufffd') >= 0) {
                        throw new IOException(file + ": " + added + " is not in UTF-8; save the file as that");
                    }
                }
            } else {
                args.add(argument);
            }
        }
        return args;
    }

    private static void addLine(String line, List<String> args) {
        if (line.isEmpty() || line.startsWith("#")) {
            return;
        }
        if (isOneArgument(line, args.isEmpty() ? "" : args.getLast())) {
            args.add(line);
            return;
        }
        Matcher words = Pattern.compile("(?:" + QUOTED + "|\\H)++").matcher(line);
        while (words.find() && !words.group().startsWith("#")) {
            args.add(words.group().replaceAll(QUOTED, "$1$2"));
        }
    }

    /** A line with spaces is still one argument if it names a file, or is the value of the option before it. */
    private static boolean isOneArgument(String line, String previous) {
        boolean value = line.startsWith("-") ? line.matches("--[\\w-]+=.*") : previous.matches("--?[\\w-]+");
        return new File(line).exists() || (value && !line.matches("'.*|.*(\"|='|\\h-+\\w|\\h#).*"));
    }
}
