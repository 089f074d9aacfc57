package dev.phin.shrink.rules;

import dev.phin.archive.ArchiveException;
import dev.phin.archive.Entry;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.io.input.XmlStreamReader;
import org.jspecify.annotations.Nullable;

/** What one file says: its keep rules, its other options that Phin applies, and those that it does not. */
public record Rules(List<KeepRule> keeps, Directives directives, List<String> unapplied) {
    public Rules() {
        this(new ArrayList<>(), new Directives(), new ArrayList<>());
    }

    /** Reads a file in ProGuard's syntax, with all that it includes. */
    public static Rules read(Path file) throws IOException {
        Rules rules = new Rules();
        RuleParser.parseFile(file, rules, new HashSet<>());
        return rules;
    }

    /** A jar may ship one rule file for today's R8, and longer ones of that name for tools that infer less. */
    public static List<Entry> withoutOlderVariants(List<Entry> resources) {
        Pattern current = Pattern.compile(".*META-INF/com\\.android\\.tools/r8(?:-from-[\\d.]+)?/(.+)");
        Pattern older = Pattern.compile(
                ".*META-INF/(?:proguard|com\\.android\\.tools/(?:proguard[^/]*|r8[^/]*-upto-[^/]*))/(.+)");
        List<Entry> metadata = resources.stream()
                .filter(entry -> entry.name().contains("META-INF/"))
                .toList();
        Set<String> superseded = new HashSet<>();
        for (Entry entry : metadata) {
            current.matcher(entry.name())
                    .results()
                    .forEach(it -> superseded.add(entry.container().location() + it.group(1)));
        }
        return metadata.stream()
                .filter(entry -> older.matcher(entry.name())
                        .results()
                        .noneMatch(it -> superseded.contains(entry.container().location() + it.group(1))))
                .toList();
    }

    /** The rules and the native-image metadata that an entry ships, if it is such a file. */
    public static @Nullable Rules shippedIn(Entry entry) throws IOException {
        String name = entry.name();
        Rules rules = new Rules();
        if (name.matches(".*META-INF/(proguard|com\\.android\\.tools)/.*")) {
            new RuleParser(entry.location(), decode(entry.read()), null, rules, Set.of()).parse();
        } else if (name.matches(
                ".*META-INF/native-image/.*(reflect|jni|serialization|proxy|reachability)[^/]*\\.json")) {
            NativeImage.read(entry.location(), decode(entry.read()), rules);
        } else {
            return null;
        }
        return rules;
    }

    /** The internal names in a JVM's log or list of loaded classes. */
    public static List<String> loadedClasses(Path file) throws IOException {
        Pattern line = Pattern.compile("(?m)^(?:\\[[^\\]\\n]*\\])*\\s*(?:\\[Loaded )?([^\\s#@\\[]\\S*)");
        return line.matcher(text(file))
                .results()
                .map(found -> found.group(1).replace('.', '/'))
                .toList();
    }

    /** Reads a file as people save it. */
    public static String text(Path file) throws IOException {
        try {
            return decode(Files.readAllBytes(file));
        } catch (IOException e) {
            throw ArchiveException.cannot("read", file, e);
        }
    }

    private static String decode(byte[] bytes) throws IOException {
        try (Reader reader = XmlStreamReader.builder().setByteArray(bytes).get()) {
            return reader.readAllAsString();
        }
    }
}
