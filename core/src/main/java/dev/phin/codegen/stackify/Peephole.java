package dev.phin.codegen.stackify;

import dev.phin.codegen.mir.MachineBlock;
import dev.phin.codegen.mir.MachineFunction;
import dev.phin.codegen.mir.MachineInst;
import dev.phin.codegen.mir.VirtualRegister;
import dev.phin.ir.Constant;
import dev.phin.ir.Op;
import dev.phin.ir.Type;
import java.util.List;

/** Shortens code in the ways that depend on slots. */
public final class Peephole {
    private Peephole() {}

    public static void shorten(MachineFunction function) {
        for (MachineBlock block : function.blocks) {
            DupInsertion.dropStores(block);
            for (MachineInst insn = block.first(); insn != block.head; insn = insn.next) {
                if (isIncrement(insn) && insn.slot == insn.next.next.next.slot) {
                    insn = increment(insn);
                }
            }
            for (MachineInst insn = block.first(); insn != block.head && function.slots > 4; insn = insn.next) {
                if (insn.kind == MachineInst.Kind.LOAD && insn.size() > 1 && !DupInsertion.duplicateEarlierLoad(insn)) {
                    duplicateStored(insn);
                }
            }
            if (function.mayLeaveStackAt(block.exit)) {
                dropLastPops(block);
            }
        }
        for (MachineBlock block : function.blocks) {
            forgetDropped(block.liveIn);
        }
    }

    /** A register whose moves were made early may have lost its store, so no frame can have it. */
    private static void forgetDropped(List<VirtualRegister> live) {
        for (int i = live.size() - 1; i >= 0; i--) {
            VirtualRegister register = live.get(i);
            if (register.store == null && !register.isPhi() && !register.isParameter) {
                live.remove(i);
            }
        }
    }

    /** Does an instruction start: load an int, push a small constant, add or subtract, store? */
    public static boolean isIncrement(MachineInst load) {
        MachineInst sum = load.next.next;
        return load.kind == MachineInst.Kind.LOAD
                && load.type.kind() == Type.Kind.INT
                && load.next.constant instanceof Constant.Numeric amount
                && (sum.is(Op.ADD) || sum.is(Op.SUB))
                && Math.abs(amount.bits()) <= Short.MAX_VALUE
                && sum.next.kind == MachineInst.Kind.STORE;
    }

    private static MachineInst increment(MachineInst load) {
        MachineInst push = load.next;
        MachineInst sum = push.next;
        MachineInst store = sum.next;
        MachineInst increment = new MachineInst(MachineInst.Kind.INCREMENT, 0, 0).of(store.register());
        int amount = ((Constant.Numeric) push.constant()).asInt();
        increment.amount = sum.is(Op.ADD) ? amount : -amount;
        increment.line = sum.line;
        load.remove();
        push.remove();
        sum.remove();
        return DupInsertion.replace(store, increment);
    }

    private static void duplicateStored(MachineInst load) {
        MachineInst store = load.previous;
        while (store.boundsLife()) {
            store = store.previous;
        }
        if (store.kind == MachineInst.Kind.STORE && store.register == load.register) {
            MachineInst.dup(load.pushes, 0).before(store);
            load.remove();
        }
    }

    /** What is left on the stack when the method ends need not be popped, unless it is an object that a call outlives. */
    private static void dropLastPops(MachineBlock block) {
        int needed = 0;
        boolean callFollows = false;
        for (MachineInst insn = block.exit; insn != block.head && insn.pushes <= needed; insn = insn.previous) {
            MachineInst maker = insn.previous;
            boolean isHarmless = !callFollows || maker.type.isPrimitive() || (maker == block.head && block.isLanding);
            if (insn.kind == MachineInst.Kind.POP && needed == 0 && isHarmless) {
                insn.remove();
                needed = insn.pops;
            } else {
                needed += insn.pops - insn.pushes;
                callFollows |=
                        insn.kind == MachineInst.Kind.INST && insn.inst().op().isCall();
            }
        }
    }
}
