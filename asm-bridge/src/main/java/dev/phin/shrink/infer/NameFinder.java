package dev.phin.shrink.infer;

import dev.phin.shrink.program.Names;
import dev.phin.shrink.program.Program;
import dev.phin.shrink.program.ProgramClass;
import dev.phin.shrink.program.ProgramMember;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Finds the names of the program's classes, packages and members in any text. Any thread may use it. */
final class NameFinder {
    private static final int LONGEST_NAME = 1000;

    /**
     * Packages and stems are spelled with dots.
     *
     * @param stems the beginnings of names that are to be completed at run time
     */
    record Found(Set<ProgramClass> classes, Set<String> words, Set<String> packages, Set<String> stems) {}

    /** By their names with nothing but dots between the parts, since people write nested classes both ways. */
    private final TreeMap<String, List<ProgramClass>> sorted = new TreeMap<>();

    private final Map<String, List<ProgramClass>> classes = new HashMap<>();

    /** The packages and all that they lie in. */
    private final Set<String> packages = new HashSet<>();

    /** The names of members, and the simple names of classes. */
    private final Set<String> words = new HashSet<>();

    NameFinder(Program program) {
        for (ProgramClass type : program.classes()) {
            classes.computeIfAbsent(dotted(type.name), _ -> new ArrayList<>(1)).add(type);
            String name = type.packageName();
            while (!name.isEmpty() && packages.add(name.replace('/', '.'))) {
                name = Names.packageOf(name);
            }
            words.add(type.simpleName);
            for (ProgramMember member : type.members.values()) {
                words.add(member.name);
            }
        }
    }

    Set<String> words() {
        return words;
    }

    static String dotted(String name) {
        return name.replace('/', '.').replace('$', '.');
    }

    /** The classes whose names start so. Only one thread may ask. */
    List<ProgramClass> startingWith(String prefix) {
        if (sorted.isEmpty()) {
            sorted.putAll(classes);
        }
        return sorted.subMap(prefix, prefix + Character.MAX_VALUE).values().stream()
                .flatMap(List::stream)
                .toList();
    }

    Found find(String text, boolean wantsWords) {
        Found found =
                new Found(new LinkedHashSet<>(2), new HashSet<>(2), new LinkedHashSet<>(2), new LinkedHashSet<>(2));
        int start = 0;
        boolean isQualified = false;
        for (int i = 0; i <= text.length(); i++) {
            char c = i < text.length() ? text.charAt(i) : ' ';
            if (c == '.' || c == '/') {
                isQualified = true;
            } else if (c < '$' || !Character.isJavaIdentifierPart(c) || Character.isIdentifierIgnorable(c)) {
                if (i > start && i - start < LONGEST_NAME && (isQualified ? i - start > 2 : wantsWords)) {
                    boolean goesOn = i == text.length() || c == '%' || c == '{' || c == '\1';
                    take(text.substring(start, i), wantsWords, goesOn, found);
                }
                start = i + 1;
                isQualified = false;
            }
        }
        return found;
    }

    private void take(String token, boolean wantsWords, boolean goesOn, Found found) {
        String name = dotted(token);
        if (wantsWords) {
            for (String word : name.indexOf('.') < 0 ? new String[0] : name.split("\\.", -1)) {
                takeWord(word, found);
            }
            takeWord(token, found);
        }
        // A name may follow a path, the letters of a descriptor, or the byte that gives its length.
        int firstDot = name.indexOf('.');
        for (int from = 0; from < name.length(); from++) {
            char before = from == 0 ? '.' : name.charAt(from - 1);
            if (before == '.' || (from < firstDot && (before == 'L' || from == 1))) {
                takeFrom(name, from, from == 0 && goesOn, found);
            }
        }
    }

    private void takeWord(String word, Found found) {
        if (words.contains(word)) {
            found.words.add(word);
        }
    }

    private void takeFrom(String name, int from, boolean goesOn, Found found) {
        boolean isInPackage = false;
        for (int end = name.indexOf('.', from); ; end = name.indexOf('.', end + 1)) {
            String part = name.substring(from, end < 0 ? name.length() : end);
            List<ProgramClass> named = classes.get(part);
            boolean isPackage = packages.contains(part);
            boolean isLast = end < 0 || end == name.length() - 1;
            if (named != null) {
                found.classes.addAll(named);
            }
            if (isPackage && isLast && from <= 1) {
                found.packages.add(part);
            }
            if (goesOn
                    && isLast
                    && (end < 0 ? isInPackage && named == null && !isPackage : named != null || isPackage)) {
                found.stems.add(name);
            }
            isInPackage |= isPackage;
            if (end < 0 || (named == null && !isPackage)) {
                return;
            }
        }
    }
}
