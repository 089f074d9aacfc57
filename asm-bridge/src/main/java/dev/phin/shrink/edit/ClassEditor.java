package dev.phin.shrink.edit;

import dev.phin.shrink.program.Program;
import dev.phin.shrink.program.ProgramClass;
import dev.phin.shrink.program.Readers;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/** Makes each class that stays ready for the passes. Any thread may use it. */
public final class ClassEditor {
    private final Program program;
    private final Guards guards;
    private final Readers readers;
    private final @Nullable Attributes attributes;
    private final List<Edit> edits;

    /** A change that was planned for the whole program. */
    public interface Edit {
        void apply(ClassNode node, ProgramClass type);

        /** Must the frames of the class be expanded for it? */
        default boolean needsFrames(ProgramClass type) {
            return false;
        }
    }

    /** Without attributes to drop, there can be no edits. */
    public ClassEditor(
            Program program, Guards guards, Readers readers, @Nullable Attributes attributes, List<Edit> edits) {
        this.program = program;
        this.guards = guards;
        this.readers = readers;
        this.attributes = attributes;
        this.edits = edits;
    }

    public byte[] edit(byte[] bytes, ProgramClass type) {
        boolean changes = attributes != null
                || Pruner.changes(type, program)
                || type.members.values().stream().anyMatch(guards::guards);
        if (type.isPinned || !changes) {
            return bytes;
        }
        ClassReader reader = new ClassReader(bytes);
        ClassNode node = new ClassNode();
        reader.accept(node, edits.stream().anyMatch(edit -> edit.needsFrames(type)) ? ClassReader.EXPAND_FRAMES : 0);
        Pruner.prune(node, type, program);
        for (MethodNode method : node.methods) {
            guards.insert(type.member(method.name, method.desc), method);
        }
        if (attributes != null) {
            attributes.strip(node, type);
        } else if (Pruner.losesMembers(type) && !readers.kotlinMetadata()) {
            Attributes.dropDeclarations(node.visibleAnnotations); // they would no longer be true
        }
        for (Edit edit : edits) {
            edit.apply(node, type);
        }
        node.methods.removeIf(method -> type.member(method.name, method.desc).isInlined);
        boolean needsUid = attributes == null
                ? Pruner.losesMembers(type)
                : readers.serialForms() && type.isObserved && !type.isWhole;
        FieldNode uid = needsUid ? Pruner.defaultUid(reader, type) : null;
        if (uid != null) {
            node.fields.add(uid);
        }
        ClassWriter writer = writerFor(node, reader);
        node.accept(writer);
        return writer.toByteArray();
    }

    /** An attribute that ASM does not know may hold indexes into the pool, which then has to stay. */
    public static ClassWriter writerFor(ClassNode node, ClassReader reader) {
        ClassWriter writer = hasForeignAttributes(node) ? new ClassWriter(reader, 0) : new ClassWriter(0);
        writer.setComputeLimits(Integer.MAX_VALUE, Long.MAX_VALUE);
        return writer;
    }

    private static boolean hasForeignAttributes(ClassNode node) {
        return node.attrs != null
                || node.fields.stream().anyMatch(field -> field.attrs != null)
                || node.methods.stream().anyMatch(method -> method.attrs != null)
                || (node.recordComponents != null
                        && node.recordComponents.stream().anyMatch(it -> it.attrs != null));
    }
}
