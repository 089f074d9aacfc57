package dev.phin.verify;

import dev.phin.bytecode.Insns;
import dev.phin.bytecode.UnsupportedException;
import dev.phin.verify.Types.Signature;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Decides whether HotSpot can pair the monitors of a verifiable method, without which it compiles none of it.
 *
 * <p>HotSpot follows copies, not values: a slot holds the name of the instruction or the merge that its content came
 * from, and locking renames every copy. Here the locks that are held live in one more local, ahead of the others, as a list.
 */
final class LockPairing extends Dataflow implements Opcodes {
    private enum Kind {
        RESULT,
        SLOT,
        LOCK
    }

    private record Name(Kind kind, int number) {
        // Written out because the generated methods are slow to link.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Name name && kind == name.kind && number == name.number;
        }

        @Override
        public int hashCode() {
            return 3 * number + kind.ordinal();
        }
    }

    private static final int HELD = 0;

    private final Subject subject;
    private final State state;

    private LockPairing(Subject subject, Code code) {
        super(code);
        this.subject = subject;
        // Only the slots that are set take room: javac gives each synchronized block a new one.
        int parameters = subject.signature(code.method.desc).argumentSlots + (Machine.isStatic(subject, code) ? 0 : 1);
        state = State.blank(1 + parameters);
        Arrays.setAll(state.locals, slot -> slot == HELD ? List.of() : new Name(Kind.SLOT, slot));
    }

    static boolean succeeds(Subject subject, MethodNode method) {
        AbstractInsnNode node = method.instructions.getFirst();
        while (node != null && node.getOpcode() != MONITORENTER && node.getOpcode() != MONITOREXIT) {
            node = node.getNext();
        }
        if (node == null) {
            return true;
        }
        try {
            LockPairing pairing = new LockPairing(subject, new Code(method));
            pairing.solve(pairing.state);
            return true;
        } catch (VerifyException | UnsupportedException mismatch) {
            return false;
        }
    }

    @Override
    Object merge(Object known, Object arriving, int slot) {
        code.require(slot != HELD, "paths meet with different locks");
        return arriving == Types.TOP ? arriving : new Name(Kind.SLOT, slot);
    }

    @Override
    void step(int at, AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        List<?> held = (List<?>) state.locals[HELD];
        if (Insns.traps(opcode) && opcode != MONITOREXIT && !followHandlers(at)) {
            code.require(held.isEmpty(), "an exception may leave with a lock held");
        }
        if (opcode == MONITORENTER) {
            Name object = (Name) state.stack[--state.depth];
            code.require(object.kind() != Kind.LOCK, "locks an object twice");
            Name lock = new Name(Kind.LOCK, at);
            state.replace(object, lock);
            List<Object> more = new ArrayList<>(held);
            more.add(lock);
            state.locals[HELD] = more;
        } else if (opcode == MONITOREXIT) {
            Object lock = state.stack[--state.depth];
            code.require(!held.isEmpty() && held.getLast().equals(lock), "not the innermost lock");
            state.replace(lock, new Name(Kind.RESULT, at));
            state.locals[HELD] = held.subList(0, held.size() - 1);
        } else if (opcode >= IRETURN && opcode <= RETURN) {
            code.require(held.isEmpty(), "returns with a lock held");
        } else if (StackEffects.isShuffle(opcode)) {
            state.shuffle(opcode);
        } else if (instruction instanceof VarInsnNode access) {
            move(access);
        } else if (opcode != CHECKCAST) {
            compute(at, instruction);
        }
    }

    /** Returns whether one of them catches everything. */
    private boolean followHandlers(int at) {
        for (int entry : code.covering(at)) {
            flow(code.handlers[entry], state, new Object[] {new Name(Kind.SLOT, code.method.maxLocals + 1)}, 1, false);
            if (code.method.tryCatchBlocks.get(entry).type == null) {
                return true;
            }
        }
        return false;
    }

    private void move(VarInsnNode access) {
        int slots = LocalLiveness.slots(access.getOpcode());
        code.require(access.getOpcode() != RET, "subroutines are not followed");
        for (int i = 0; i < slots; i++) {
            if (access.getOpcode() <= ALOAD) {
                Object name = state.local(1 + access.var + i);
                code.require(name != Types.TOP, "a local is not set");
                state.push(name);
            } else {
                state.set(1 + access.var + i, state.stack[--state.depth]);
            }
        }
    }

    private void compute(int at, AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        Signature signature = StackEffects.fixed(opcode);
        int pops = 0;
        int pushes = 0;
        if (instruction instanceof MethodInsnNode call) {
            signature = subject.signature(call.desc);
            pops = opcode == INVOKESTATIC ? 0 : 1;
        } else if (instruction instanceof InvokeDynamicInsnNode call) {
            signature = subject.signature(call.desc);
        } else if (instruction instanceof FieldInsnNode field) {
            int size = Type.getType(field.desc).getSize();
            pushes = opcode == GETSTATIC || opcode == GETFIELD ? size : 0;
            pops = size - pushes + (opcode >= GETFIELD ? 1 : 0);
        } else if (instruction instanceof LdcInsnNode ldc) {
            boolean wide = ldc.cst instanceof Long || ldc.cst instanceof Double;
            pushes = ldc.cst instanceof ConstantDynamic dynamic ? dynamic.getSize() : wide ? 2 : 1;
        } else if (signature == null) {
            pops = switch (opcode) {
                case MULTIANEWARRAY -> ((MultiANewArrayInsnNode) instruction).dims;
                case AASTORE, BASTORE -> 3;
                case AALOAD, BALOAD, IF_ACMPEQ, IF_ACMPNE -> 2;
                case ACONST_NULL, NEW, JSR -> 0;
                default -> 1;
            };
            pushes = opcode == AASTORE || opcode == BASTORE || (instruction instanceof JumpInsnNode && opcode != JSR)
                    ? 0
                    : 1;
        }
        if (signature != null) {
            pops += signature.argumentSlots;
            pushes = signature.result == null ? 0 : Types.size(signature.result);
        }
        state.depth -= pops;
        for (int i = 0; i < pushes; i++) {
            state.push(new Name(Kind.RESULT, at));
        }
    }
}
