package dev.phin.shrink.rename;

import dev.phin.shrink.program.ProgramClass;
import dev.phin.shrink.program.ProgramMember;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

/** Gives optimized classes their new names and lines, and notes them in ProGuard's format. Any thread may use it. */
public final class Renamer {
    /** A stack frame shows a line only beside a file's name, and this one is in the constant pool already. */
    private static final String NO_FILE = "SourceFile";

    private static final int LAST_LINE = 0xffff;

    private final Naming naming;

    /** The lines of the mapping by class, and then by the file of each version. */
    private final Map<String, Map<String, String>> sections = new ConcurrentSkipListMap<>();

    public Renamer(Naming naming) {
        this.naming = naming;
    }

    public Naming naming() {
        return naming;
    }

    /** Renames the classes that go into one file. */
    public List<ClassNode> rename(List<ProgramClass> types, List<ClassNode> nodes, String location) {
        Section section = new Section();
        List<ClassNode> renamed = new ArrayList<>();
        for (int i = 0; i < types.size(); i++) {
            ProgramClass type = types.get(i);
            ClassNode node = nodes.get(i);
            // The rows of a merged class stand under its host, and its own heading only tells its file.
            String heading = type + " -> " + (i == 0 ? naming.map(type.name) : "$merged$." + type).replace('/', '.')
                    + ":\n" + (node.sourceFile == null ? "" : Mapping.fileNote(node.sourceFile));
            if (i == 0) {
                section.rows.append(heading);
            } else {
                sections.put(type.name, Map.of(location, heading));
            }
            renamed.add(section.rename(node, type, i == 0 ? "" : type + "."));
        }
        sections.computeIfAbsent(types.getFirst().name, _ -> new ConcurrentSkipListMap<>())
                .put(location, section.rows.toString());
        return renamed;
    }

    /** Ask once all classes are done. */
    public String mapping() {
        StringBuilder text = new StringBuilder(Mapping.HEADER);
        for (Map<String, String> versions : sections.values()) {
            versions.values().stream()
                    .flatMap(String::lines)
                    .distinct()
                    .forEach(row -> text.append(row).append('\n'));
        }
        return text.toString();
    }

    private final class Section {
        final StringBuilder rows = new StringBuilder();

        /** Methods of one name get lines of their own, which tell them apart in a stack trace. */
        private final Map<String, Integer> lastLines = new HashMap<>();

        private int helpers;

        ClassNode rename(ClassNode node, ProgramClass type, String qualifier) {
            Map<String, String> added = new HashMap<>();
            for (MethodNode method : type.isWhole ? List.<MethodNode>of() : node.methods) {
                if (!type.members.containsKey(ProgramMember.key(method.name, method.desc))) {
                    added.put(method.name, "$" + helpers++);
                }
            }
            Remapper remapper = naming.remapper(node.name, added);
            node.sourceFile = type.keepsName || node.sourceFile == null ? node.sourceFile : NO_FILE;
            for (FieldNode field : node.fields) {
                String name = remapper.mapFieldName(node.name, field.name, field.desc);
                if (!name.equals(field.name) || !qualifier.isEmpty()) {
                    row(Type.getType(field.desc).getClassName() + ' ' + qualifier + field.name, name);
                }
            }
            for (MethodNode method : node.methods) {
                String name = remapper.mapMethodName(node.name, method.name, method.desc);
                String signature = Type.getReturnType(method.desc).getClassName()
                        + ' '
                        + qualifier
                        + method.name
                        + Stream.of(Type.getArgumentTypes(method.desc))
                                .map(Type::getClassName)
                                .collect(Collectors.joining(",", "(", ")"));
                boolean renumbers = type.versions.size() == 1 && (!type.keepsName || !name.equals(method.name));
                note(number(method, renumbers ? name : null), signature, name);
            }
            ClassNode renamed = new ClassNode();
            node.accept(new ClassRemapper(renamed, remapper));
            return renamed;
        }

        /** The new line for each old one. Without a name to count under, they stay. */
        private Map<Integer, Integer> number(MethodNode method, @Nullable String name) {
            Map<Integer, Integer> lines = new LinkedHashMap<>();
            for (AbstractInsnNode insn : method.instructions) {
                if (insn instanceof LineNumberNode entry) {
                    entry.line = lines.computeIfAbsent(
                            entry.line,
                            old -> name == null ? old : Math.min(LAST_LINE, lastLines.merge(name, 1, Integer::sum)));
                }
            }
            return lines;
        }

        private void note(Map<Integer, Integer> lines, String signature, String name) {
            if (lines.isEmpty()) {
                row(signature, name);
            }
            List<Integer> olds = List.copyOf(lines.keySet());
            List<Integer> news = List.copyOf(lines.values());
            for (int first = 0, last = 0; first < olds.size(); first = ++last) {
                while (last + 1 < olds.size()
                        && olds.get(last + 1) == olds.get(last) + 1
                        && news.get(last + 1) == news.get(last) + 1) {
                    last++;
                }
                row(
                        news.get(first) + ":" + news.get(last) + ':' + signature + ':' + olds.get(first) + ':'
                                + olds.get(last),
                        name);
            }
        }

        private void row(String original, String name) {
            rows.append("    ").append(original).append(" -> ").append(name).append('\n');
        }
    }
}
