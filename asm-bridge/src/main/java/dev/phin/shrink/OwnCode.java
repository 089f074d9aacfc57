package dev.phin.shrink;

import dev.phin.archive.Container;
import dev.phin.shrink.program.Names;
import dev.phin.shrink.program.Program;
import dev.phin.shrink.program.ProgramClass;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Tells an application's own classes from those of its dependencies. */
final class OwnCode {
    private OwnCode() {}

    /** Marks them, and returns the choice in words. The first container is the root of the first input. */
    static List<String> mark(Program program, List<Container> containers, List<ProgramClass> entryPoints) {
        Container first = containers.getFirst();
        List<ProgramClass> inFirst = program.classes().stream()
                .filter(type -> type.entries.stream()
                        .anyMatch(entry -> entry.container().equals(first)))
                .toList();
        boolean isLaidOut =
                first.entries().stream().anyMatch(entry -> entry.name().matches("(BOOT|WEB)-INF/classes/.*"));
        if (isLaidOut
                || (inFirst.size() < program.classes().size()
                        && entryPoints.stream().anyMatch(inFirst::contains))) {
            inFirst.forEach(type -> type.isOwn = true);
            return List.of(first.location());
        }
        Set<String> trees = new TreeSet<>();
        entryPoints.forEach(type -> trees.add(type.packageName()));
        List<String> homes = List.copyOf(trees);
        // A library never refers to its application, so whatever does is part of that.
        for (boolean grew = true; grew; ) {
            grew = false;
            for (ProgramClass type : program.classes()) {
                if (!type.isOwn
                        && (isIn(type.name, trees)
                                || type.mentions.stream()
                                        .anyMatch(name -> isIn(name, trees) && program.find(name) != null))) {
                    type.isOwn = true;
                    grew |= !isIn(type.name, trees) && trees.add(commonTree(type.packageName(), homes));
                }
            }
        }
        return trees.stream()
                .filter(tree -> tree.isEmpty() || !tree.contains("/") || !isIn(tree, trees))
                .map(tree -> tree.isEmpty() ? "the unnamed package" : tree.replace('/', '.'))
                .toList();
    }

    private static boolean isIn(String className, Set<String> trees) {
        String name = Names.packageOf(className);
        while (!trees.contains(name) && name.contains("/")) {
            name = Names.packageOf(name);
        }
        return trees.contains(name);
    }

    /** One part in common, such as {@code org}, says nothing. */
    private static String commonTree(String packageName, List<String> homes) {
        for (String tree = packageName; tree.contains("/"); tree = Names.packageOf(tree)) {
            String prefix = tree + '/';
            if (homes.stream().anyMatch(home -> home.startsWith(prefix))) {
                return tree;
            }
        }
        return packageName;
    }
}
