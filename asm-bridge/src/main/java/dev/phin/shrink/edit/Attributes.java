package dev.phin.shrink.edit;

import dev.phin.shrink.program.Program;
import dev.phin.shrink.program.ProgramClass;
import dev.phin.shrink.program.ProgramMember;
import dev.phin.shrink.program.Readers;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InnerClassNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.RecordComponentNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** Drops the attributes and annotations that nothing in the program can read. */
public final class Attributes {
    private static final String METADATA = "Lkotlin/Metadata;";

    private final Program program;
    private final Readers readers;
    private final boolean keepsVariables;
    private final @Nullable Predicate<String> filter;

    /**
     * Only a debugger reads the names of variables.
     *
     * @param filter the attributes that rules ask for, if nothing else is to decide
     */
    public Attributes(Program program, Readers readers, boolean keepsVariables, @Nullable Predicate<String> filter) {
        this.program = program;
        this.readers = readers;
        this.keepsVariables = keepsVariables;
        this.filter = filter;
    }

    private boolean keeps(String attribute, boolean isRead) {
        return filter == null ? isRead : filter.test(attribute);
    }

    /** Does the program open the class's file, as scanners and weavers do? */
    private boolean isReadAsFile(ProgramClass type) {
        return filter == null && readers.classFiles() && type.exposure != ProgramClass.Exposure.NONE;
    }

    void strip(ClassNode node, ProgramClass type) {
        if (isReadAsFile(type)) {
            return;
        }
        boolean isSeen = type.isObserved;
        node.access &= ~Opcodes.ACC_DEPRECATED;
        node.attrs = null;
        node.sourceFile = keeps("SourceFile", true) ? node.sourceFile : null;
        node.sourceDebug = keepsVariables ? node.sourceDebug : null;
        node.signature = signature(node.signature, isSeen);
        node.visibleAnnotations = visible(node.visibleAnnotations, "RuntimeVisibleAnnotations", isSeen);
        node.visibleTypeAnnotations = visible(node.visibleTypeAnnotations, "RuntimeVisibleTypeAnnotations", isSeen);
        node.invisibleAnnotations = null;
        node.invisibleTypeAnnotations = null;
        node.innerClasses.removeIf(inner -> !isNestingSeen(node, inner));
        if (!isSeen || !keeps("EnclosingMethod", true)) {
            node.outerClass = node.outerMethod = node.outerMethodDesc = null;
        }
        if (!isSeen) {
            node.permittedSubclasses = null;
        }
        for (RecordComponentNode component :
                node.recordComponents == null ? List.<RecordComponentNode>of() : node.recordComponents) {
            component.signature = signature(component.signature, isSeen);
            component.visibleAnnotations = visible(component.visibleAnnotations, "RuntimeVisibleAnnotations", isSeen);
            component.invisibleAnnotations = null;
            component.invisibleTypeAnnotations = null;
        }
        for (FieldNode field : node.fields) {
            strip(field, isSeen(type, field.name, field.desc));
        }
        for (MethodNode method : node.methods) {
            strip(method, isSeen(type, method.name, method.desc) || (isSeen && type.is(Opcodes.ACC_ANNOTATION)));
        }
    }

    private static boolean isSeen(ProgramClass type, String name, String descriptor) {
        ProgramMember member = type.members.get(ProgramMember.key(name, descriptor));
        return type.isOwn || (member != null && member.isObserved);
    }

    /** The JVM wants a nested class and the one around it to agree. Other mentions are for compilers. */
    private boolean isNestingSeen(ClassNode node, InnerClassNode inner) {
        ProgramClass nested = program.find(inner.name);
        return nested != null
                && nested.isObserved
                && (inner.name.equals(node.name) || nested.outerNames().contains(node.name))
                && keeps("InnerClasses", true);
    }

    private void strip(FieldNode field, boolean isSeen) {
        field.access &= ~Opcodes.ACC_DEPRECATED;
        field.attrs = null;
        field.signature = signature(field.signature, isSeen);
        field.visibleAnnotations = visible(field.visibleAnnotations, "RuntimeVisibleAnnotations", isSeen);
        field.visibleTypeAnnotations = visible(field.visibleTypeAnnotations, "RuntimeVisibleTypeAnnotations", isSeen);
        field.invisibleAnnotations = null;
        field.invisibleTypeAnnotations = null;
    }

    private void strip(MethodNode method, boolean isSeen) {
        method.access &= ~Opcodes.ACC_DEPRECATED;
        method.attrs = null;
        method.signature = signature(method.signature, isSeen);
        method.visibleAnnotations = visible(method.visibleAnnotations, "RuntimeVisibleAnnotations", isSeen);
        method.visibleTypeAnnotations = visible(method.visibleTypeAnnotations, "RuntimeVisibleTypeAnnotations", isSeen);
        method.invisibleAnnotations = null;
        method.invisibleTypeAnnotations = null;
        method.invisibleParameterAnnotations = null;
        if (!isSeen || !keeps("RuntimeVisibleParameterAnnotations", readers.annotations())) {
            method.visibleParameterAnnotations = null;
        }
        if (!isSeen || !keeps("MethodParameters", true)) {
            method.parameters = null;
        }
        if (!isSeen) {
            method.exceptions = new ArrayList<>(0);
        }
        if (!keepsVariables && !(isSeen && keeps("LocalVariableTable", false))) {
            method.localVariables = null;
        }
        if (!keeps("LineNumberTable", true)) {
            Lines.drop(method);
        }
        method.visibleLocalVariableAnnotations = null;
        method.invisibleLocalVariableAnnotations = null;
        for (AbstractInsnNode insn : method.instructions) {
            insn.visibleTypeAnnotations = null;
            insn.invisibleTypeAnnotations = null;
        }
        for (TryCatchBlockNode handler : method.tryCatchBlocks) {
            handler.visibleTypeAnnotations = null;
            handler.invisibleTypeAnnotations = null;
        }
    }

    private @Nullable String signature(@Nullable String signature, boolean isSeen) {
        return isSeen && keeps("Signature", readers.generics()) ? signature : null;
    }

    private <T extends AnnotationNode> @Nullable List<T> visible(
            @Nullable List<T> annotations, String attribute, boolean isSeen) {
        if (annotations == null || !isSeen || !keeps(attribute, readers.annotations())) {
            return null;
        }
        annotations.removeIf(
                it -> it.desc.length() > 2 && program.isRemoved(it.desc.substring(1, it.desc.length() - 1)));
        if (!readers.kotlinMetadata()) {
            dropDeclarations(annotations);
        }
        return annotations;
    }

    /** Leaves of Kotlin's metadata only that the class has some. */
    static void dropDeclarations(@Nullable List<? extends AnnotationNode> annotations) {
        for (AnnotationNode annotation : annotations == null ? List.<AnnotationNode>of() : annotations) {
            List<Object> values = annotation.desc.equals(METADATA) ? annotation.values : null;
            for (int i = values == null ? -1 : values.size() - 2; values != null && i >= 0; i -= 2) {
                if (values.get(i).equals("d1") || values.get(i).equals("d2")) {
                    values.subList(i, i + 2).clear();
                }
            }
        }
    }
}
