package dev.phin.shrink.rename;

import dev.phin.shrink.program.ProgramClass;
import dev.phin.shrink.program.ProgramMember;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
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
    static final String NO_FILE = "SourceFile";

    private static final int LAST_LINE = 0xffff;

    private final Naming naming;

    /** By class, and then by the file of each version. */
    private final Map<String, Map<String, String>> sections = new ConcurrentSkipListMap<>();

    public Renamer(Naming naming) {
        this.naming = naming;
    }

    public Naming naming() {
        return naming;
    }

    public ClassVisitor remapping(ClassVisitor next, ClassNode node, ProgramClass type, String location) {
        Map<String, String> helpers = new HashMap<>();
        Remapper remapper = new Remapper(Opcodes.ASM9) {
            @Override
            public String map(String name) {
                return naming.map(name);
            }

            @Override
            public String mapInnerClassName(String name, @Nullable String owner, String simple) {
                return simple;
            }

            @Override
            public String mapFieldName(String owner, String name, String descriptor) {
                return naming.mapFieldName(owner, name, descriptor);
            }

            @Override
            public String mapMethodName(String owner, String name, String descriptor) {
                String helper = helpers.isEmpty() || !owner.equals(node.name) ? null : helpers.get(name);
                return helper == null ? naming.mapMethodName(owner, name, descriptor) : helper;
            }

            @Override
            public String mapInvokeDynamicMethodName(
                    String name, String descriptor, Handle bootstrap, Object... arguments) {
                return naming.mapInvokeDynamicMethodName(name, descriptor, bootstrap, arguments);
            }
        };
        for (MethodNode method : type.isWhole ? List.<MethodNode>of() : node.methods) {
            if (!type.members.containsKey(ProgramMember.key(method.name, method.desc))) {
                helpers.put(method.name, "$" + Naming.spell(helpers.size(), 1));
            }
        }
        StringBuilder rows = new StringBuilder();
        if (node.sourceFile != null) {
            rows.append(Mapping.fileNote(node.sourceFile));
            node.sourceFile = type.keepsName ? node.sourceFile : NO_FILE;
        }
        for (FieldNode field : node.fields) {
            String name = remapper.mapFieldName(node.name, field.name, field.desc);
            if (!name.equals(field.name)) {
                rows.append("    ")
                        .append(Type.getType(field.desc).getClassName())
                        .append(' ')
                        .append(field.name)
                        .append(" -> ")
                        .append(name)
                        .append('\n');
            }
        }
        Map<String, Integer> lastLines = new HashMap<>();
        for (MethodNode method : node.methods) {
            String name = remapper.mapMethodName(node.name, method.name, method.desc);
            boolean renumbers = type.versions.size() == 1 && (!type.keepsName || !name.equals(method.name));
            note(method, name, renumbers ? lastLines : null, rows);
        }
        sections.computeIfAbsent(node.name, _ -> new ConcurrentSkipListMap<>()).put(location, rows.toString());
        return new ClassRemapper(next, remapper);
    }

    /** Methods of one name get lines of their own, which tell them apart in a stack trace. */
    private static void note(
            MethodNode method, String name, @Nullable Map<String, Integer> lastLines, StringBuilder rows) {
        String signature = Type.getReturnType(method.desc).getClassName()
                + ' '
                + method.name
                + Stream.of(Type.getArgumentTypes(method.desc))
                        .map(Type::getClassName)
                        .collect(Collectors.joining(",", "(", ")"));
        Map<Integer, Integer> lines = new LinkedHashMap<>();
        for (AbstractInsnNode insn : method.instructions) {
            if (insn instanceof LineNumberNode entry) {
                entry.line = lines.computeIfAbsent(
                        entry.line,
                        old -> lastLines == null ? old : Math.min(LAST_LINE, lastLines.merge(name, 1, Integer::sum)));
            }
        }
        if (lines.isEmpty()) {
            rows.append("    ").append(signature).append(" -> ").append(name).append('\n');
        }
        List<Integer> olds = List.copyOf(lines.keySet());
        List<Integer> news = List.copyOf(lines.values());
        for (int first = 0, last = 0; first < olds.size(); first = ++last) {
            while (last + 1 < olds.size()
                    && olds.get(last + 1) == olds.get(last) + 1
                    && news.get(last + 1) == news.get(last) + 1) {
                last++;
            }
            rows.append("    ")
                    .append(news.get(first))
                    .append(':')
                    .append(news.get(last))
                    .append(':')
                    .append(signature)
                    .append(':')
                    .append(olds.get(first))
                    .append(':')
                    .append(olds.get(last))
                    .append(" -> ")
                    .append(name)
                    .append('\n');
        }
    }

    /** Ask once all classes are done. */
    public String mapping() {
        StringBuilder text = new StringBuilder(Mapping.HEADER);
        sections.forEach((name, versions) -> {
            text.append(name.replace('/', '.'))
                    .append(" -> ")
                    .append(naming.map(name).replace('/', '.'))
                    .append(":\n");
            versions.values().stream()
                    .flatMap(String::lines)
                    .distinct()
                    .forEach(row -> text.append(row).append('\n'));
        });
        return text.toString();
    }
}
