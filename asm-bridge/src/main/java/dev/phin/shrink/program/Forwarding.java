package dev.phin.shrink.program;

import org.objectweb.asm.tree.AbstractInsnNode;
import java.util.ArrayList;
import org.objectweb.asm.tree.FieldInsnNode;
import java.util.List;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import java.util.stream.Stream;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.VarInsnNode;
/** Tells whether a method only passes its parameters, in order, to one instruction and returns what that gives. */
public final class Forwarding {
    private Forwarding() {}

    /** A compiler opens a private constructor with another, which differs in a last parameter that is always null. */
    private static boolean hasMarker(String name, int access) {
        return name.equals("<init>") && (access & Opcodes.ACC_SYNTHETIC) != 0;
    }

    /** That instruction, if its operands and its result have exactly the method's types. */
    public static @Nullable AbstractInsnNode of(MethodNode method, String owner) {
        List<Type> parameters = new ArrayList<>(List.of(Type.getArgumentTypes(method.desc)));
        if (hasMarker(method.name, method.access) && !parameters.isEmpty() && parameters.getLast().getSort() == Type.OBJECT) {
            parameters.removeLast();
        }
        if ((method.access & Opcodes.ACC_STATIC) == 0) {
            parameters.addFirst(Type.getObjectType(owner));
        }
        List<AbstractInsnNode> code = Stream.of(method.instructions.toArray()).filter(it -> it.getOpcode() >= 0).toList();
        if (code.size() != parameters.size() + 2 || !method.tryCatchBlocks.isEmpty()) {
            return null;
        }
        for (int i = 0, slot = 0; i < parameters.size(); slot += parameters.get(i++).getSize()) {
            if (!(code.get(i) instanceof VarInsnNode load) || load.var != slot || load.getOpcode() != parameters.get(i).getOpcode(Opcodes.ILOAD)) {
                return null;
            }
        }
        AbstractInsnNode insn = code.get(parameters.size());
        Type result = Type.getReturnType(method.desc);
        boolean fits = code.getLast().getOpcode() == result.getOpcode(Opcodes.IRETURN)
                && Type.getMethodDescriptor(result, parameters.toArray(new Type[0])).equals(shapeOf(insn));
        return fits ? insn : null;
    }

    /** What an instruction takes and gives, as a method's descriptor. */
    private static String shapeOf(AbstractInsnNode insn) {
        return switch (insn) {
            case FieldInsnNode field -> switch (insn.getOpcode()) {
                case Opcodes.GETSTATIC -> "()" + field.desc;
                case Opcodes.PUTSTATIC -> '(' + field.desc + ")V";
                case Opcodes.GETFIELD -> "(L" + field.owner + ";)" + field.desc;
                default -> "(L" + field.owner + ';' + field.desc + ")V";
            };
            case MethodInsnNode call -> insn.getOpcode() == Opcodes.INVOKESTATIC ? call.desc : "(L" + call.owner + ';' + call.desc.substring(1);
            default -> "";
        };
    }
}
