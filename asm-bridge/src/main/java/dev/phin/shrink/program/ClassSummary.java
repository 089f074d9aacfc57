package dev.phin.shrink.program;

import dev.phin.archive.ArchiveException;
import dev.phin.archive.Entry;
import dev.phin.classfile.ClassFile;
import dev.phin.classfile.ClassFormatException;
import dev.phin.classfile.MethodSizes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.TypePath;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Reads one class file into a {@link ProgramClass}. Any thread may do so. */
public final class ClassSummary {
    private static final int CLASS_TAG = 7;
    private static final int LONGEST_FORWARDER = 24;

    private ClassSummary() {}

    /**
     * Reads a class of the program.
     *
     * @return null if no JVM would load the entry as the class that its path names
     * @throws ArchiveException if a JVM might, but Phin cannot tell what it uses
     */
    public static @Nullable ProgramClass of(Entry entry, Interner interner) throws ArchiveException {
        byte[] bytes = entry.read();
        ProgramClass type;
        try {
            type = read(bytes, interner);
        } catch (RuntimeException e) {
            if (String.valueOf(e.getMessage()).startsWith("Unsupported class file major version")) {
                throw new ArchiveException(entry.location(), "the class is too new for Phin to tell what it uses");
            }
            type = readLeniently(bytes, interner);
        }
        if (type == null || !type.name.equals(entry.className())) {
            return null;
        }
        type.entries.add(entry);
        return type;
    }

    private static ProgramClass read(byte[] bytes, Interner interner) {
        ClassReader reader = new ClassReader(bytes);
        ProgramClass type = new ProgramClass(reader.getClassName(), false);
        reader.accept(new Reader(type, interner), ClassReader.SKIP_DEBUG | ClassReader.EXPAND_FRAMES);
        mentionsOf(reader).forEach(name -> type.mentions.add(interner.share(name)));
        for (MethodSizes.Method code : MethodSizes.read(bytes).methods()) {
            Objects.requireNonNull(type.members.get(ProgramMember.key(code.name(), code.descriptor()))).codeSize =
                    code.size();
        }
        return type;
    }

    /** Notes the methods that only pass their parameters on. Any thread may do so, for a class of its own. */
    public static void findForwarders(ProgramClass type) throws ArchiveException {
        Set<String> small = type.members.values().stream()
                .filter(it -> it.isReached && it.codeSize <= LONGEST_FORWARDER)
                .map(it -> it.key)
                .collect(Collectors.toSet());
        if (small.isEmpty() || type.isWhole || type.versions.size() > 1) {
            return;
        }
        ClassNode node = new ClassNode(Opcodes.ASM9) {
            @Override
            public @Nullable MethodVisitor visitMethod(
                    int flags, String member, String descriptor, @Nullable String generic, String @Nullable [] thrown) {
                return small.contains(ProgramMember.key(member, descriptor))
                        ? super.visitMethod(flags, member, descriptor, generic, thrown)
                        : null;
            }
        };
        new ClassReader(type.entries.getFirst().read()).accept(node, ClassReader.SKIP_DEBUG);
        for (MethodNode method : node.methods) {
            ProgramMember member = type.member(method.name, method.desc);
            MethodInsnNode call = Forwarding.ofBridge(method, type.name);
            member.forwardsTo = Forwarding.of(method, type.name);
            member.bridgesTo = call == null ? null : type.members.get(ProgramMember.key(call.name, call.desc));
        }
    }

    /** ASM throws on invalid type annotations, which the JVM ignores, and on code that would not verify. */
    private static @Nullable ProgramClass readLeniently(byte[] bytes, Interner interner) {
        try {
            ClassNode node = ClassFile.read(bytes).node();
            ProgramClass type = new ProgramClass(node.name, false);
            type.isPinned = true;
            node.accept(new Reader(type, interner));
            return type;
        } catch (ClassFormatException damaged) {
            return null;
        }
    }

    /** The declarations of a class of the JDK or of a provided jar. */
    static ProgramClass ofLibrary(String name, byte[] bytes) {
        ProgramClass type = new ProgramClass(name, true);
        new ClassReader(bytes).accept(new Reader(type, new Interner()), ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
        return type;
    }

    /** The classes that a constant pool names. */
    public static List<String> mentionsOf(ClassReader reader) {
        List<String> names = new ArrayList<>();
        char[] buffer = new char[reader.getMaxStringLength()];
        for (int index = 1; index < reader.getItemCount(); index++) {
            int at = reader.getItem(index);
            String name = at > 0 && reader.readByte(at - 1) == CLASS_TAG
                    ? Names.elementOf(reader.readUTF8(at, buffer))
                    : null;
            if (name != null && !name.startsWith("java/")) {
                names.add(name);
            }
        }
        return names;
    }

    private static final class Reader extends ClassNode {
        private final ProgramClass type;
        /** Null once the class is read, since this stays as its declaration. */
        private @Nullable Interner interner;

        Reader(ProgramClass type, Interner interner) {
            super(Opcodes.ASM9);
            this.interner = interner;
            this.type = type;
            type.versions.add(this);
        }

        private ProgramMember declare(int flags, String member, String descriptor, @Nullable String generic) {
            Interner names = Objects.requireNonNull(interner);
            ProgramMember declared = new ProgramMember(
                    type,
                    names.share(member),
                    names.share(descriptor),
                    names.share(ProgramMember.key(member, descriptor)),
                    flags);
            declared.signature = generic == null ? null : names.share(generic);
            declared.versions = 1;
            type.members.put(declared.key, declared);
            return declared;
        }

        private static @Nullable AnnotationVisitor annotate(ProgramMember member, String descriptor, boolean visible) {
            if (!visible) {
                member.invisibleAnnotations = ProgramClass.join(member.invisibleAnnotations, List.of(descriptor));
                return null;
            }
            AnnotationNode annotation = new AnnotationNode(descriptor);
            member.annotations = ProgramClass.join(member.annotations, List.of(annotation));
            return annotation;
        }

        @Override
        public FieldVisitor visitField(
                int flags, String member, String descriptor, @Nullable String generic, @Nullable Object value) {
            ProgramMember field = declare(flags, member, descriptor, generic);
            field.constant = value;
            return new FieldVisitor(api) {
                @Override
                public @Nullable AnnotationVisitor visitAnnotation(String annotation, boolean visible) {
                    return annotate(field, annotation, visible);
                }

                @Override
                public @Nullable AnnotationVisitor visitTypeAnnotation(
                        int target, TypePath path, String annotation, boolean visible) {
                    return visible ? annotate(field, annotation, true) : null;
                }
            };
        }

        @Override
        public MethodVisitor visitMethod(
                int flags, String member, String descriptor, @Nullable String generic, String @Nullable [] thrown) {
            ProgramMember method = declare(flags, member, descriptor, generic);
            method.exceptions = thrown == null ? List.of() : List.of(thrown);
            CodeSummary code = new CodeSummary(name);
            boolean hasFrames = (version & 0xffff) > Opcodes.V1_6 && !type.isLibrary && !type.isPinned;
            return new MethodVisitor(api, hasFrames ? new Escapes(method, code) : code) {
                @Override
                public @Nullable AnnotationVisitor visitAnnotation(String annotation, boolean visible) {
                    return annotate(method, annotation, visible);
                }

                @Override
                public @Nullable AnnotationVisitor visitTypeAnnotation(
                        int target, TypePath path, String annotation, boolean visible) {
                    return visible ? annotate(method, annotation, true) : null;
                }

                @Override
                public @Nullable AnnotationVisitor visitParameterAnnotation(
                        int parameter, String annotation, boolean visible) {
                    return visible ? annotate(method, annotation, true) : null;
                }

                @Override
                public @Nullable AnnotationVisitor visitAnnotationDefault() {
                    return annotate(method, "", true);
                }

                @Override
                public void visitEnd() {
                    super.visitEnd();
                    if (!hasFrames && !type.isLibrary) {
                        Escapes.assumeAll(method, code);
                    }
                    Reference[] references = code.references.toArray(new Reference[0]);
                    for (int i = 0; i < references.length; i++) {
                        references[i] = Objects.requireNonNull(interner).share(references[i]);
                    }
                    method.references = List.of(references);
                }
            };
        }

        @Override
        public void visitEnd() {
            interner = null;
        }
    }
}
