package dev.phin.shrink.merge;

import dev.phin.shrink.program.Program;
import dev.phin.shrink.program.ProgramClass;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Makes one class of a group. An object gets the id of its old class from its constructor, and a method that several
 * had switches on that id, with each old body in place. So no call gains a frame.
 */
public final class Merger implements Opcodes {
    private static final String ID = "$";

    private Merger() {}

    /** Has each allocation of a merged class pass its id. The node must still have its old names. */
    public static void passIds(ClassNode node, Program program, Groups groups) {
        for (MethodNode method : node.methods) {
            int stack = method.maxStack;
            for (AbstractInsnNode insn : method.instructions) {
                ProgramClass made = insn instanceof MethodInsnNode call && call.name.equals("<init>")
                        ? program.find(call.owner)
                        : null;
                if (made != null && groups.of(made).size() > 1) {
                    MethodInsnNode call = (MethodInsnNode) insn;
                    int id = groups.of(made).indexOf(made);
                    method.instructions.insertBefore(
                            call, id <= 5 ? new InsnNode(ICONST_0 + id) : new IntInsnNode(BIPUSH, id));
                    call.desc = withId(call.desc);
                    method.maxStack = stack + 1;
                }
            }
        }
    }

    private static int opened(int access) {
        return (access & ~(ACC_PRIVATE | ACC_PROTECTED)) | ACC_PUBLIC;
    }

    private static String withId(String constructor) {
        return constructor.substring(0, constructor.length() - ")V".length()) + "I)V";
    }

    /** The nodes have their new names, which are all the same, and expanded frames. The first becomes the result. */
    public static ClassNode merge(List<ClassNode> nodes) {
        Map<String, FieldNode> fields = new LinkedHashMap<>();
        Map<String, SortedMap<Integer, MethodNode>> methods = new LinkedHashMap<>();
        for (int id = 0; id < nodes.size(); id++) {
            for (FieldNode field : nodes.get(id).fields) {
                field.access = opened(field.access); // each of the classes may have let others use it
                fields.putIfAbsent(field.name + ':' + field.desc, field);
            }
            for (MethodNode method : nodes.get(id).methods) {
                methods.computeIfAbsent(method.name + method.desc, _ -> new TreeMap<>())
                        .put(id, method);
            }
        }
        ClassNode host = nodes.getFirst();
        boolean storesId = methods.entrySet().stream()
                .anyMatch(it -> it.getValue().size() > 1 && !it.getKey().startsWith("<init>"));
        host.access = ACC_PUBLIC | ACC_SUPER;
        host.interfaces =
                nodes.stream().flatMap(it -> it.interfaces.stream()).distinct().toList();
        host.sourceFile = nodes.stream()
                .map(it -> it.sourceFile)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        host.fields = new ArrayList<>(fields.values());
        if (storesId) {
            host.fields.add(new FieldNode(ACC_PUBLIC | ACC_FINAL, ID, "I", null, null));
        }
        host.methods = methods.values().stream()
                .map(bodies -> join(host, bodies, storesId))
                .toList();
        return host;
    }

    private static MethodNode join(ClassNode host, SortedMap<Integer, MethodNode> bodies, boolean storesId) {
        MethodNode first = bodies.firstEntry().getValue();
        boolean isConstructor = first.name.equals("<init>");
        if (bodies.size() == 1 && !isConstructor) {
            return first;
        }
        // The id comes after the parameters, so a body may use its slot for a local.
        int idSlot = Type.getArgumentsAndReturnSizes(first.desc) >> 2;
        MethodNode joined = new MethodNode(
                opened(first.access), first.name, isConstructor ? withId(first.desc) : first.desc, null, null);
        joined.maxStack = 2;
        joined.maxLocals = idSlot + (isConstructor ? 1 : 0);
        if (isConstructor && storesId) {
            joined.visitVarInsn(ALOAD, 0);
            joined.visitVarInsn(ILOAD, idSlot);
            joined.visitFieldInsn(PUTFIELD, host.name, ID, "I");
        }
        boolean isOne = bodies.values().stream()
                .allMatch(body -> body.equals(first) || (isConstructor && storesAlike(body, first)));
        Label[] labels =
                Stream.generate(Label::new).limit(isOne ? 1 : bodies.size()).toArray(Label[]::new);
        if (!isOne) {
            joined.visitVarInsn(isConstructor ? ILOAD : ALOAD, isConstructor ? idSlot : 0);
            if (!isConstructor) {
                joined.visitFieldInsn(GETFIELD, host.name, ID, "I");
            }
            dispatch(
                    joined, bodies.keySet().stream().mapToInt(Integer::intValue).toArray(), labels);
        }
        Iterator<MethodNode> rest = bodies.values().iterator();
        for (Label label : labels) {
            MethodNode body = rest.next();
            joined.visitLabel(label);
            if (!isOne && (host.version & 0xffff) >= V1_6 && !startsWithFrame(body)) {
                Object[] locals = entryLocals(host.name, body);
                joined.visitFrame(F_NEW, locals.length, locals, 0, new Object[0]);
            }
            joined.instructions.add(body.instructions);
            joined.tryCatchBlocks.addAll(body.tryCatchBlocks);
            joined.maxStack = Math.max(joined.maxStack, body.maxStack);
            joined.maxLocals = Math.max(joined.maxLocals, body.maxLocals);
        }
        return joined;
    }

    private static void dispatch(MethodNode method, int[] ids, Label[] labels) {
        int cases = ids.length - 1;
        if (cases == 1 && ids[0] == 0) {
            method.visitJumpInsn(IFNE, labels[1]);
        } else if (ids[cases - 1] - ids[0] == cases - 1) {
            method.visitTableSwitchInsn(ids[0], ids[cases - 1], labels[cases], Arrays.copyOf(labels, cases));
        } else {
            method.visitLookupSwitchInsn(labels[cases], Arrays.copyOf(ids, cases), Arrays.copyOf(labels, cases));
        }
    }

    private static boolean startsWithFrame(MethodNode body) {
        AbstractInsnNode insn = body.instructions.getFirst();
        while (insn.getOpcode() < 0 && !(insn instanceof FrameNode)) {
            insn = insn.getNext();
        }
        return insn instanceof FrameNode;
    }

    private static Object[] entryLocals(String owner, MethodNode body) {
        List<Object> locals = new ArrayList<>(List.of(body.name.equals("<init>") ? UNINITIALIZED_THIS : owner));
        for (Type parameter : Type.getArgumentTypes(body.desc)) {
            locals.add(
                    switch (parameter.getSort()) {
                        case Type.OBJECT, Type.ARRAY -> parameter.getInternalName();
                        case Type.LONG -> LONG;
                        case Type.FLOAT -> FLOAT;
                        case Type.DOUBLE -> DOUBLE;
                        default -> INTEGER;
                    });
        }
        return locals.toArray();
    }

    /** Do two constructors only put the same parameters into the same fields? Then no line of theirs is ever seen. */
    private static boolean storesAlike(MethodNode one, MethodNode other) {
        List<String> steps = stepsOf(one);
        return !steps.contains("") && steps.equals(stepsOf(other));
    }

    private static List<String> stepsOf(MethodNode method) {
        return Stream.of(method.instructions.toArray())
                .filter(insn -> insn.getOpcode() >= 0)
                .map(insn -> switch (insn) {
                    case VarInsnNode load -> load.getOpcode() + " " + load.var;
                    case FieldInsnNode store
                    when store.getOpcode() == PUTFIELD -> store.owner + '.' + store.name + store.desc;
                    case MethodInsnNode call
                    when call.owner.equals("java/lang/Object") && call.name.equals("<init>") -> call.name;
                    default -> insn.getOpcode() == RETURN ? "return" : "";
                })
                .toList();
    }
}
