package dev.phin.shrink.program;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Tells whether a method only passes its parameters, in order, to one instruction and returns what that gives. */
final class Forwarding {
    private Forwarding() {}

    /** A compiler opens a private constructor with another, which differs in a last parameter that is always null. */
    private static boolean hasMarker(String name, int access) {
        return name.equals("<init>") && (access & Opcodes.ACC_SYNTHETIC) != 0;
    }

    /** That instruction, if its operands and its result have exactly the method's types. */
    static @Nullable AbstractInsnNode of(MethodNode method, String owner) {
        List<Type> parameters = new ArrayList<>(List.of(Type.getArgumentTypes(method.desc)));
        if (hasMarker(method.name, method.access)
                && !parameters.isEmpty()
                && parameters.getLast().getSort() == Type.OBJECT) {
            parameters.removeLast();
        }
        if ((method.access & Opcodes.ACC_STATIC) == 0) {
            parameters.addFirst(Type.getObjectType(owner));
        }
        List<AbstractInsnNode> code = codeOf(method);
        if (code.size() != parameters.size() + 2 || !method.tryCatchBlocks.isEmpty()) {
            return null;
        }
        for (int i = 0, slot = 0;
                i < parameters.size();
                slot += parameters.get(i++).getSize()) {
            if (!(code.get(i) instanceof VarInsnNode load)
                    || load.var != slot
                    || load.getOpcode() != parameters.get(i).getOpcode(Opcodes.ILOAD)) {
                return null;
            }
        }
        AbstractInsnNode insn = code.get(parameters.size());
        Type result = Type.getReturnType(method.desc);
        boolean fits = code.getLast().getOpcode() == result.getOpcode(Opcodes.IRETURN)
                && Type.getMethodDescriptor(result, parameters.toArray(new Type[0]))
                        .equals(shapeOf(insn));
        return fits ? insn : null;
    }

    /** The method of its own class that a bridge calls, if it only casts its parameters for that. */
    static @Nullable MethodInsnNode ofBridge(MethodNode method, String owner) {
        List<AbstractInsnNode> code = codeOf(method);
        if ((method.access & (Opcodes.ACC_BRIDGE | Opcodes.ACC_STATIC)) != Opcodes.ACC_BRIDGE
                || code.size() < 3
                || !(code.get(code.size() - 2) instanceof MethodInsnNode call)
                || call.getOpcode() != Opcodes.INVOKEVIRTUAL
                || !call.owner.equals(owner)
                || !call.name.equals(method.name)
                || Type.getArgumentCount(call.desc) != Type.getArgumentCount(method.desc)) {
            return null;
        }
        Type[] given = Type.getArgumentTypes(method.desc);
        Type[] wanted = Type.getArgumentTypes(call.desc);
        List<String> expected = new ArrayList<>(List.of(Opcodes.ALOAD + " 0"));
        for (int i = 0, slot = 1; i < given.length; slot += given[i++].getSize()) {
            expected.add(given[i].getOpcode(Opcodes.ILOAD) + " " + slot);
            if (!given[i].equals(wanted[i])) {
                expected.add(Opcodes.CHECKCAST + " " + wanted[i].getInternalName());
            }
        }
        List<String> found = code.subList(0, code.size() - 2).stream()
                .map(insn -> insn.getOpcode() + " "
                        + (insn instanceof VarInsnNode load
                                ? load.var
                                : insn instanceof TypeInsnNode cast ? cast.desc : ""))
                .toList();
        Type result = Type.getReturnType(call.desc);
        boolean returnsIt = result.getSort() >= Type.ARRAY
                ? code.getLast().getOpcode() == Opcodes.ARETURN
                : result.equals(Type.getReturnType(method.desc))
                        && code.getLast().getOpcode() == result.getOpcode(Opcodes.IRETURN);
        return found.equals(expected) && returnsIt && method.tryCatchBlocks.isEmpty() ? call : null;
    }

    private static List<AbstractInsnNode> codeOf(MethodNode method) {
        return Stream.of(method.instructions.toArray())
                .filter(it -> it.getOpcode() >= 0)
                .toList();
    }

    /** What an instruction takes and gives, as a method's descriptor. */
    private static String shapeOf(AbstractInsnNode insn) {
        return switch (insn) {
            case FieldInsnNode field ->
                switch (insn.getOpcode()) {
                    case Opcodes.GETSTATIC -> "()" + field.desc;
                    case Opcodes.PUTSTATIC -> '(' + field.desc + ")V";
                    case Opcodes.GETFIELD -> "(L" + field.owner + ";)" + field.desc;
                    default -> "(L" + field.owner + ';' + field.desc + ")V";
                };
            case MethodInsnNode call ->
                insn.getOpcode() == Opcodes.INVOKESTATIC ? call.desc : "(L" + call.owner + ';' + call.desc.substring(1);
            default -> "";
        };
    }
}
