package dev.phin.build;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Files of keep rules can include others, and a build must shrink again when one of those changes. */
public final class RuleFiles {
    private static final Pattern INCLUDE = Pattern.compile("(?:-include|@)(?:\\s|#.*)*+(?:([\"'])(.*?)\\1|([^\\s#]+))");

    private RuleFiles() {}

    /** The files, and at least all that they include. An annotation looks like an include, but names no file. */
    public static List<Path> withIncluded(List<Path> files) throws IOException {
        List<Path> all = new ArrayList<>(files);
        for (int i = 0; i < all.size(); i++) {
            Path file = all.get(i);
            byte[] bytes = Files.isRegularFile(file) ? Files.readAllBytes(file) : new byte[0];
            // UTF-16 puts zeros between the letters.
            Matcher include = INCLUDE.matcher(new String(bytes, StandardCharsets.UTF_8).replace("\0", ""));
            while (include.find()) {
                String name = include.group(include.group(1) == null ? 3 : 2).replace('\\', '/');
                File named = new File(name).isAbsolute()
                        ? new File(name)
                        : new File(file.toFile().getParent(), name);
                if (named.isFile() && !all.contains(named.toPath().toRealPath())) {
                    all.add(named.toPath().toRealPath());
                }
            }
        }
        return all;
    }
}
