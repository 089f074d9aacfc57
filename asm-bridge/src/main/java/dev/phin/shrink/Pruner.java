package dev.phin.shrink;

import dev.phin.classfile.ClassFile;
import dev.phin.shrink.program.Program;
import dev.phin.shrink.program.ProgramClass;
import dev.phin.shrink.program.ProgramMember;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.SerialVersionUIDAdder;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Writes a class without the members that go, and without its mentions of classes that do. */
final class Pruner extends ClassVisitor implements Opcodes {
    private static final String UID = "serialVersionUID";

    private final Program program;
    private final ProgramClass type;
    private final Guards guards;
    private final @Nullable Long uid;
    private final boolean keepsKotlinMetadata;

    private Pruner(
            ClassVisitor next,
            Program program,
            ProgramClass type,
            Guards guards,
            @Nullable Long uid,
            boolean keepsKotlinMetadata) {
        super(ASM9, next);
        this.program = program;
        this.type = type;
        this.guards = guards;
        this.uid = uid;
        this.keepsKotlinMetadata = keepsKotlinMetadata;
    }

    static byte[] prune(byte[] bytes, Program program, ProgramClass type, Guards guards, boolean keepsKotlinMetadata) {
        boolean losesMembers = type.members.values().stream().anyMatch(member -> !member.isKept());
        boolean changes = losesMembers
                || type.members.values().stream().anyMatch(member -> isStub(member) || guards.guards(member))
                || type.mentions.stream().anyMatch(name -> isGone(program, name));
        if (type.isPinned || !changes) {
            return bytes;
        }
        ClassReader reader = new ClassReader(bytes);
        // An attribute that ASM does not know may hold indexes into the pool.
        ClassWriter writer = ClassFile.hasForeignAttributes(bytes) ? new ClassWriter(reader, 0) : new ClassWriter(0);
        writer.setComputeLimits(Integer.MAX_VALUE, Long.MAX_VALUE);
        reader.accept(
                new Pruner(
                        writer,
                        program,
                        type,
                        guards,
                        losesMembers && hasDefaultUid(type) ? defaultUid(reader) : null,
                        keepsKotlinMetadata || !losesMembers),
                0);
        return writer.toByteArray();
    }

    private static boolean isGone(Program program, String name) {
        ProgramClass other = program.find(name);
        return other != null && !other.isKept();
    }

    private static boolean isStub(ProgramMember member) {
        return member.codeSize > 0 && !member.isReached;
    }

    private static boolean hasDefaultUid(ProgramClass type) {
        return !type.is(ACC_INTERFACE | ACC_ENUM | ACC_RECORD)
                && !type.members.containsKey(UID + ":J")
                && type.ancestors().stream()
                        .anyMatch(it -> it.name.equals("java/io/Serializable") || it.versions.isEmpty());
    }

    /** The default hashes the members, so it has to be written down before any goes. */
    private static @Nullable Long defaultUid(ClassReader reader) {
        ClassNode node = new ClassNode();
        reader.accept(new SerialVersionUIDAdder(node), ClassReader.SKIP_CODE);
        return node.fields.stream()
                .filter(field -> field.name.equals(UID))
                .map(field -> field.value)
                .filter(Long.class::isInstance)
                .map(Long.class::cast)
                .findFirst()
                .orElse(null);
    }

    /** Kotlin's list of declarations would no longer be true. Where nothing reads it, it goes. */
    @Override
    public AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
        AnnotationVisitor next = super.visitAnnotation(descriptor, visible);
        if (keepsKotlinMetadata || !descriptor.equals("Lkotlin/Metadata;")) {
            return next;
        }
        return new AnnotationVisitor(ASM9, next) {
            @Override
            public @Nullable AnnotationVisitor visitArray(String name) {
                return name.equals("d1") || name.equals("d2") ? null : super.visitArray(name);
            }
        };
    }

    @Override
    public void visitInnerClass(String name, @Nullable String outer, @Nullable String simple, int access) {
        if (!isGone(program, name) && (outer == null || !isGone(program, outer))) {
            super.visitInnerClass(name, outer, simple, access);
        }
    }

    @Override
    public void visitNestMember(String name) {
        if (!isGone(program, name)) {
            super.visitNestMember(name);
        }
    }

    @Override
    public void visitPermittedSubclass(String name) {
        if (!isGone(program, name)) {
            super.visitPermittedSubclass(name);
        }
    }

    private ProgramMember member(String name, String descriptor) {
        return Objects.requireNonNull(type.members.get(ProgramMember.key(name, descriptor)));
    }

    @Override
    public @Nullable FieldVisitor visitField(
            int access, String name, String descriptor, @Nullable String signature, @Nullable Object value) {
        return member(name, descriptor).isKept() ? super.visitField(access, name, descriptor, signature, value) : null;
    }

    @Override
    public @Nullable MethodVisitor visitMethod(
            int access, String name, String descriptor, @Nullable String signature, String @Nullable [] exceptions) {
        ProgramMember member = member(name, descriptor);
        if (!member.isKept()) {
            return null;
        }
        MethodVisitor next = super.visitMethod(access, name, descriptor, signature, exceptions);
        if (!isStub(member) && !guards.guards(member)) {
            return next;
        }
        return new MethodNode(ASM9, access, name, descriptor, signature, exceptions) {
            @Override
            public void visitEnd() {
                if (instructions.size() > 0) {
                    if (isStub(member)) {
                        stub(this);
                    } else {
                        guards.insert(member, this);
                    }
                }
                accept(next);
            }
        };
    }

    /** Nothing should run it. If something does, the stack trace names it. */
    private static void stub(MethodNode method) {
        method.instructions.clear();
        method.tryCatchBlocks.clear();
        method.localVariables = null;
        method.visibleLocalVariableAnnotations = null;
        method.invisibleLocalVariableAnnotations = null;
        method.visitTypeInsn(NEW, "java/lang/Error");
        method.visitInsn(DUP);
        method.visitLdcInsn("Phin removed this code; see --keep");
        method.visitMethodInsn(INVOKESPECIAL, "java/lang/Error", "<init>", "(Ljava/lang/String;)V", false);
        method.visitInsn(ATHROW);
        method.maxStack = 3;
    }

    @Override
    public void visitEnd() {
        if (uid != null) {
            super.visitField(ACC_PRIVATE | ACC_STATIC | ACC_FINAL | ACC_SYNTHETIC, UID, "J", null, uid)
                    .visitEnd();
        }
        super.visitEnd();
    }
}
