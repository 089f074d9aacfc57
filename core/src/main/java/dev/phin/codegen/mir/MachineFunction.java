package dev.phin.codegen.mir;

import dev.phin.ir.Function;
import dev.phin.ir.Hierarchy;
import dev.phin.ir.Type;
import dev.phin.ir.Value;
import dev.phin.ir.Variable;
import dev.phin.stack.Prices;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A function on its way to stack code: what the stages of lowering share. */
public final class MachineFunction {
    public final Function ir;
    public final boolean forSize;
    public final Hierarchy hierarchy;

    /** In the current order, the entry first. */
    public List<MachineBlock> blocks = List.of();

    /** In the order of their making, the method's parameters first. */
    public final List<VirtualRegister> registers = new ArrayList<>();

    public int slots;
    public boolean hasCalls;
    public boolean releasesSlots;

    public MachineFunction(Function ir, boolean forSize) {
        this.ir = ir;
        this.forSize = forSize;
        hierarchy = ir.owner().hierarchy();
    }

    public VirtualRegister addRegister(
            @Nullable Value value, Type type, @Nullable Variable variable, MachineBlock block) {
        VirtualRegister register = new VirtualRegister(value, type, variable, block);
        registers.add(register);
        return register;
    }

    public List<VirtualRegister> parameters() {
        return registers.subList(0, ir.entry().params().size());
    }

    /** Does anything but a parameter need a slot? */
    public boolean hasOwnRegisters() {
        for (VirtualRegister register : registers) {
            if (!register.isParameter && register.needsSlot()) {
                return true;
            }
        }
        return false;
    }

    /** Debuggers and agents expect parameters to stay in their slots, and the verifier an uninitialized receiver. */
    public boolean reserves(VirtualRegister parameter) {
        return (!forSize && ir.origin() == null) || parameter.type.isUninitialized();
    }

    /**
     * Should it look like a compiler's work, with a slot for each variable throughout its scope and no statement inside
     * an expression? Debuggers and decompilers need that. In a huge method, bytes matter more.
     */
    public boolean staysReadable() {
        return !forSize && ir.origin() == null && ir.inputSize() <= Prices.LARGEST_COMPILED;
    }

    /** Tools that turn each return into a jump need the stack to hold nothing but the result. */
    public boolean mayLeaveStackAt(MachineInst exit) {
        return exit.kind == MachineInst.Kind.INST || (forSize && exit.kind == MachineInst.Kind.RETURN);
    }
}
