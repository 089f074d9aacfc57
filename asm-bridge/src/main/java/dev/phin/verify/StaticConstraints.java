package dev.phin.verify;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** The limits of the format that need no types (JVMS 4.9.1, 4.11). ASM would silently truncate many of these. */
final class StaticConstraints implements Opcodes {
    private static final int MAX_U1 = 255;
    private static final int MAX_U2 = 65535;

    private StaticConstraints() {}

    static void check(Subject subject, Code code, AbstractInsnNode instruction) {
        switch (instruction.getOpcode()) {
            case BIPUSH -> {
                int value = ((IntInsnNode) instruction).operand;
                code.require(value == (byte) value, "the operand does not fit a byte");
            }
            case SIPUSH -> {
                int value = ((IntInsnNode) instruction).operand;
                code.require(value == (short) value, "the operand does not fit a short");
            }
            case IINC -> {
                int value = ((IincInsnNode) instruction).incr;
                code.require(value == (short) value, "the increment does not fit a short");
            }
            case LDC -> checkVersion(subject, code, firstVersion(((LdcInsnNode) instruction).cst));
            case INVOKEDYNAMIC -> checkVersion(subject, code, V1_7);
            case INVOKEVIRTUAL, INVOKESPECIAL, INVOKESTATIC, INVOKEINTERFACE ->
                checkCall(subject, code, (MethodInsnNode) instruction);
            case GETSTATIC, PUTSTATIC, GETFIELD, PUTFIELD ->
                code.require(dimensions(((FieldInsnNode) instruction).owner) == 0, "an array has no fields");
            case NEW -> code.require(dimensions(((TypeInsnNode) instruction).desc) == 0, "cannot create an array");
            case NEWARRAY -> {
                int type = ((IntInsnNode) instruction).operand;
                code.require(type >= T_BOOLEAN && type <= T_LONG, "no such element type");
            }
            case ANEWARRAY ->
                code.require(dimensions(((TypeInsnNode) instruction).desc) < MAX_U1, "too many dimensions");
            case MULTIANEWARRAY -> {
                MultiANewArrayInsnNode array = (MultiANewArrayInsnNode) instruction;
                code.require(array.dims > 0 && array.dims <= dimensions(array.desc), "wrong number of dimensions");
            }
            case TABLESWITCH -> {
                TableSwitchInsnNode table = (TableSwitchInsnNode) instruction;
                boolean fits = table.min <= table.max && (long) table.max - table.min + 1 == table.labels.size();
                code.require(fits, "the range does not fit the targets");
            }
            case LOOKUPSWITCH -> checkKeys(code, (LookupSwitchInsnNode) instruction);
            default -> {}
        }
    }

    private static void checkVersion(Subject subject, Code code, int first) {
        code.require(subject.version >= first, "the class's version is too old for this");
    }

    private static int firstVersion(Object constant) {
        if (constant instanceof Type type) {
            return type.getSort() == Type.METHOD ? V1_7 : V1_5;
        }
        return constant instanceof Handle ? V1_7 : constant instanceof ConstantDynamic ? V11 : 0;
    }

    private static void checkCall(Subject subject, Code code, MethodInsnNode call) {
        int opcode = call.getOpcode();
        if (opcode == INVOKEVIRTUAL || opcode == INVOKEINTERFACE) {
            code.require(call.itf == (opcode == INVOKEINTERFACE), "the wrong kind of method reference");
        } else if (call.itf) {
            checkVersion(subject, code, V1_8);
        }
        if (call.name.startsWith("<")) {
            boolean constructs = opcode == INVOKESPECIAL && call.name.equals("<init>") && call.desc.endsWith(")V");
            code.require(constructs, "an initializer cannot be called this way");
        }
    }

    private static void checkKeys(Code code, LookupSwitchInsnNode lookup) {
        code.require(lookup.keys.size() == lookup.labels.size(), "the keys do not fit the targets");
        for (int i = 1; i < lookup.keys.size(); i++) {
            code.require(lookup.keys.get(i - 1) < lookup.keys.get(i), "the keys are not in order");
        }
    }

    private static int dimensions(String type) {
        int count = 0;
        while (type.charAt(count) == '[') {
            count++;
        }
        return count;
    }

    /** Checks the header and the debug tables of a method that is about to be written. */
    static void checkTables(Subject subject, Code code) {
        MethodNode method = code.method;
        int parameters = subject.signature(method.desc).argumentSlots + (Machine.isStatic(subject, code) ? 0 : 1);
        code.require(parameters <= MAX_U1, "more than 255 slots of parameters");
        code.require(
                method.maxLocals <= MAX_U2 && method.maxStack <= MAX_U2 && code.handlers.length <= MAX_U2,
                "too many locals, stack slots or handlers");
        for (AbstractInsnNode node = method.instructions.getFirst(); node != null; node = node.getNext()) {
            if (node instanceof LineNumberNode line) {
                code.require(code.at(line.start) < code.count, "a line entry is at the end of the code");
                code.require(line.line >= 0 && line.line <= MAX_U2, "a line number does not fit its entry");
            }
        }
        if (method.localVariables != null) {
            checkVariables(code, method.localVariables);
        }
    }

    private static void checkVariables(Code code, List<LocalVariableNode> variables) {
        Set<List<Object>> seen = new HashSet<>();
        for (LocalVariableNode variable : variables) {
            int start = code.at(variable.start);
            int end = code.at(variable.end);
            int size = variable.desc.equals("J") || variable.desc.equals("D") ? 2 : 1;
            if (start >= code.count || end < start || variable.index + size > code.method.maxLocals) {
                throw code.error("the variable " + variable.name + " is outside the code or the locals");
            }
            if (!seen.add(List.of(start, end, variable.index, variable.name))) {
                throw code.error("the variable " + variable.name + " is listed twice");
            }
        }
    }
}
