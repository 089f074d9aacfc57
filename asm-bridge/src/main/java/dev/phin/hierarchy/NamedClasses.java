package dev.phin.hierarchy;

import dev.phin.ir.Descriptors;
import dev.phin.ir.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** The classes that some methods name in their descriptors, instructions and handlers. */
final class NamedClasses {
    /** The JVM gives these types to constants and exceptions by itself. */
    private final Set<String> names =
            new HashSet<>(List.of("java/lang/Object", "java/lang/String", "java/lang/Class", "java/lang/Throwable"));

    private final Set<String> descriptors = new HashSet<>();

    NamedClasses(List<MethodNode> methods) {
        for (MethodNode method : methods) {
            addMethod(method.desc);
            for (TryCatchBlockNode handler : method.tryCatchBlocks) {
                names.add(handler.type == null ? "java/lang/Throwable" : handler.type);
            }
            for (AbstractInsnNode insn = method.instructions.getFirst(); insn != null; insn = insn.getNext()) {
                if (insn instanceof MethodInsnNode call) {
                    names.add(call.owner);
                    addMethod(call.desc);
                } else if (insn instanceof FieldInsnNode field) {
                    names.add(field.owner);
                    add(Type.of(field.desc));
                } else if (insn instanceof TypeInsnNode type) {
                    add(Type.reference(type.desc));
                }
            }
        }
    }

    boolean contains(String name) {
        return names.contains(name);
    }

    private void addMethod(String descriptor) {
        if (descriptors.add(descriptor)) {
            add(Descriptors.result(descriptor));
            for (Type parameter : Descriptors.parameters(descriptor)) {
                add(parameter);
            }
        }
    }

    private void add(Type type) {
        names.add(type.innermost().name());
    }
}
