package dev.phin.shrink;

import dev.phin.classfile.Compactor;
import dev.phin.shrink.edit.ClassEditor;
import dev.phin.shrink.edit.Lines;
import dev.phin.shrink.merge.Groups;
import dev.phin.shrink.merge.Merger;
import dev.phin.shrink.program.Program;
import dev.phin.shrink.program.ProgramClass;
import dev.phin.shrink.rename.Renamer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.ClassNode;

/** What is left to do once the passes have run: thinning lines, renaming, and merging. Any thread may use it. */
final class Finisher {
    private final Program program;
    private final Groups groups;
    private final boolean thinsLines;
    private final @Nullable Renamer renamer;

    Finisher(Program program, Groups groups, boolean thinsLines, @Nullable Renamer renamer) {
        this.program = program;
        this.groups = groups;
        this.thinsLines = thinsLines;
        this.renamer = renamer;
    }

    List<ProgramClass> groupOf(ProgramClass type) {
        return groups.of(type);
    }

    String nameOf(ProgramClass type) {
        return renamer == null ? type.name : renamer.naming().map(type.name);
    }

    @Nullable
    String mapping() {
        return renamer == null ? null : renamer.mapping();
    }

    /** Makes one class file of those of a group. */
    byte[] finish(List<ProgramClass> group, List<byte[]> files, String location) {
        if (group.getFirst().isPinned || (renamer == null && !thinsLines)) {
            return files.getFirst();
        }
        List<ClassReader> readers = files.stream().map(ClassReader::new).toList();
        List<ClassNode> nodes = new ArrayList<>();
        for (ClassReader reader : readers) {
            ClassNode node = new ClassNode();
            reader.accept(node, group.size() > 1 ? ClassReader.EXPAND_FRAMES : 0);
            if (thinsLines) {
                node.methods.forEach(Lines::thin);
            }
            Merger.passIds(node, program, groups);
            nodes.add(node);
        }
        nodes = renamer == null ? nodes : renamer.rename(group, nodes, location);
        ClassNode node = nodes.size() > 1 ? Merger.merge(nodes) : nodes.getFirst();
        if (thinsLines && !group.getFirst().isObserved && !group.getFirst().isWhole) {
            // Methods of one length are often alike, and deflate better side by side.
            node.methods = node.methods.stream()
                    .sorted(Comparator.comparingInt(method -> method.instructions.size()))
                    .toList();
        }
        ClassWriter writer = ClassEditor.writerFor(node, readers.getFirst());
        node.accept(writer);
        return Compactor.compact(writer.toByteArray());
    }
}
