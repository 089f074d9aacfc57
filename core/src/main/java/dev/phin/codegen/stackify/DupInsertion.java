package dev.phin.codegen.stackify;

import dev.phin.codegen.mir.MachineBlock;
import dev.phin.codegen.mir.MachineFunction;
import dev.phin.codegen.mir.MachineInst;
import dev.phin.codegen.mir.VirtualRegister;
import dev.phin.ir.Op;
import dev.phin.ir.Param;
import dev.phin.ir.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Replaces loads by duplicates, and then drops the stores that no load needs. */
public final class DupInsertion {
    private static final int WINDOW = 24;

    private final MachineFunction function;

    /** What each word on the stack is known to be: a register, a constant or null. */
    private final List<@Nullable Object> stack = new ArrayList<>();

    private DupInsertion(MachineFunction function) {
        this.function = function;
    }

    public static void simplify(MachineFunction function) {
        new DupInsertion(function).duplicateTops();
        for (VirtualRegister register : function.registers) {
            MachineInst store = register.store;
            if (store != null && register.loads == 2 && store.following().loads(register)) {
                duplicateForNextLoad(store.following());
            }
        }
        for (MachineBlock block : function.blocks) {
            dropStores(block);
        }
    }

    private void duplicateTops() {
        @Nullable Object[][] entries = new Object[function.blocks.size()][];
        for (MachineBlock block : function.blocks) {
            stack.clear();
            if (block.isLanding) {
                stack.add(null);
            } else if (entries[block.index] != null) {
                Collections.addAll(stack, entries[block.index]);
            }
            int received = 0;
            for (Param param : block.stackParams) {
                received += param.type().size();
            }
            replaceTop(received, received, null);
            for (MachineInst insn = block.first(); insn != block.head; insn = insn.next) {
                insn = insn.isPush() && !stack.isEmpty() ? duplicateIfOnTop(insn) : insn;
                simulate(insn);
            }
            for (int i = 0;
                    i < block.exit.edges.length && !stack.isEmpty() && block.exit.kind != MachineInst.Kind.INST;
                    i++) {
                entries[block.exit.edges[i].to.index] =
                        function.staysReadable() ? new Object[stack.size()] : stack.toArray();
            }
        }
    }

    /** Returns the instruction that stands in its place. */
    private MachineInst duplicateIfOnTop(MachineInst push) {
        int size = stack.size();
        MachineInst second = push.next;
        if (size >= 2
                && push.pushes == 1
                && second.isPush()
                && second.pushes == 1
                && key(push).equals(stack.get(size - 2))
                && key(second).equals(stack.get(size - 1))
                && takesBoth(second.next)) {
            second.remove();
            return replace(push, MachineInst.dup(2, 0));
        }
        boolean gains = push.kind == MachineInst.Kind.LOAD ? !startsIncrement(push) : push.size() > 1;
        return gains && key(push).equals(stack.get(size - 1)) ? replace(push, MachineInst.dup(push.pushes, 0)) : push;
    }

    /** Byte Buddy takes the two copies for one long, and fails if a later duplicate goes between them. */
    private boolean takesBoth(MachineInst next) {
        return function.forSize ? !startsIncrement(next.previous) : next.pops >= 2 && next.kind != MachineInst.Kind.DUP;
    }

    private static boolean startsIncrement(MachineInst load) {
        MachineInst sum = load.next.next;
        return load.kind == MachineInst.Kind.LOAD
                && load.type.kind() == Type.Kind.INT
                && load.next.kind == MachineInst.Kind.PUSH
                && (sum.is(Op.ADD) || sum.is(Op.SUB))
                && sum.inst().variable() != null
                && sum.inst().variable() == load.register().variable;
    }

    private static Object key(MachineInst push) {
        return push.kind == MachineInst.Kind.LOAD ? push.register() : push.constant();
    }

    private void simulate(MachineInst insn) {
        int size = stack.size();
        if (insn.kind == MachineInst.Kind.DUP) {
            for (int i = 0; i < insn.words(); i++) {
                stack.add(size - insn.pops, stack.get(size - 1));
            }
        } else if (insn.kind == MachineInst.Kind.SWAP) {
            Collections.swap(stack, size - 1, size - 2);
        } else {
            replaceTop(insn.pops, insn.pushes, insn.isPush() ? key(insn) : null);
        }
    }

    private void replaceTop(int pops, int pushes, @Nullable Object key) {
        for (int i = 0; i < pops; i++) {
            stack.removeLast();
        }
        for (int i = 0; i < pushes; i++) {
            stack.add(key);
        }
    }

    private static void duplicateForNextLoad(MachineInst first) {
        MachineInst insn = first.next;
        for (int i = 0; i < WINDOW && insn.kind != MachineInst.Kind.START; i++, insn = insn.next) {
            if (insn.loads(first.register)) {
                duplicateEarlierLoad(insn);
                return;
            }
        }
    }

    /**
     * Koopman's stackification: replaces a load by a duplicate of the previous load of the same register, tucked under what
     * the instructions between them work on. Returns whether the stack allowed it.
     */
    static boolean duplicateEarlierLoad(MachineInst load) {
        int above = 0;
        MachineInst insn = load.previous;
        for (int i = 0; i < WINDOW && insn.kind != MachineInst.Kind.START && insn.pushes <= above; i++) {
            if (insn.loads(load.register) && above - insn.pushes <= 2) {
                MachineInst.dup(insn.pushes, above - insn.pushes).before(insn.next);
                load.remove();
                return true;
            }
            if (insn.register == load.register && insn.kind != MachineInst.Kind.LOAD) {
                return false;
            }
            above += insn.pops - insn.pushes;
            insn = insn.previous;
        }
        return false;
    }

    /** Drops each store whose only load follows it, and pops what is never loaded. */
    static void dropStores(MachineBlock block) {
        for (MachineInst insn = block.exit; insn != block.head; insn = insn.previous) {
            VirtualRegister register = insn.register;
            if (insn.kind != MachineInst.Kind.STORE || register == null || register.store != insn) {
                continue;
            }
            if (register.loads == 1 && insn.following().loads(register)) {
                insn.following().remove();
                insn.remove();
                register.store = null;
            } else if (register.loads == 0) {
                insn = replace(insn, MachineInst.pop(insn.pops));
                register.store = null;
            }
        }
    }

    static MachineInst replace(MachineInst old, MachineInst insn) {
        insn.before(old);
        old.remove();
        return insn;
    }
}
