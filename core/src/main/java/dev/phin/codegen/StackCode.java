package dev.phin.codegen;

import dev.phin.codegen.layout.BlockLayout;
import dev.phin.codegen.layout.Linearizer;
import dev.phin.codegen.layout.MachineCfgBuilder;
import dev.phin.codegen.mir.MachineBlock;
import dev.phin.codegen.mir.MachineFunction;
import dev.phin.codegen.mir.MachineInst;
import dev.phin.codegen.regalloc.Coalescer;
import dev.phin.codegen.regalloc.DeadSlotClearing;
import dev.phin.codegen.regalloc.EdgeCopies;
import dev.phin.codegen.regalloc.LiveIntervals;
import dev.phin.codegen.regalloc.SlotAllocator;
import dev.phin.codegen.stackify.DupInsertion;
import dev.phin.codegen.stackify.Peephole;
import dev.phin.codegen.stackify.PushHoisting;
import dev.phin.codegen.stackify.StackParams;
import dev.phin.codegen.stackify.Stackifier;
import dev.phin.codegen.tables.HandlerTable;
import dev.phin.codegen.tables.LineTable;
import dev.phin.codegen.tables.StackMapBuilder;
import dev.phin.codegen.tables.VariableTable;
import dev.phin.ir.Constant;
import dev.phin.ir.Function;
import dev.phin.ir.Op;
import dev.phin.stack.Immediates;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A function as JVM instructions, with its frames and tables. Making it does not change the function. */
public final class StackCode {
    private final MachineFunction function;
    private final List<MachineInst> insns;
    private final StackMapBuilder frames;
    private final List<VariableTable.Scope> scopes;

    private StackCode(MachineFunction function, List<MachineInst> insns) {
        this.function = function;
        this.insns = insns;
        frames = StackMapBuilder.declare(function, insns);
        LineTable.mark(insns, function.forSize);
        scopes = VariableTable.build(function, insns);
    }

    /** With {@code forSize}, parameters give up their slots, and most lines and names are dropped. */
    public static StackCode of(Function ir, boolean forSize) {
        MachineFunction function = new MachineFunction(ir, forSize);
        return new StackCode(function, instructions(function));
    }

    /**
     * The bytes of code that the function lowers to, taking every {@code ldc} to be wide. It is therefore an upper
     * bound whatever the constant pool's order, short of jumps over 32 KB.
     */
    public static int sizeOf(Function ir, boolean forSize) {
        int bytes = 0;
        for (MachineInst insn : instructions(new MachineFunction(ir, forSize))) {
            bytes += insn.size() + (insn.kind == MachineInst.Kind.SWITCH ? 3 : poolOperand(insn) == null ? 0 : 1);
        }
        return bytes;
    }

    private static List<MachineInst> instructions(MachineFunction function) {
        MachineBlock entry = MachineCfgBuilder.build(function);
        function.blocks = BlockLayout.order(function, entry);
        boolean branches = function.blocks.size() > 1;
        if (branches && StackParams.choose(function)) {
            function.blocks = BlockLayout.order(function, entry);
        }
        Stackifier.stackify(function);
        DupInsertion.simplify(function);
        if (branches && PushHoisting.hoist(function)) {
            function.blocks = BlockLayout.order(function, entry);
            DupInsertion.simplify(function);
        }
        SlotAllocator.placeParameters(function);
        if (branches || function.hasOwnRegisters()) {
            Coalescer.coalesce(function, LiveIntervals.compute(function));
            SlotAllocator.allocate(function);
        }
        SlotAllocator.assign(function);
        if (branches && EdgeCopies.insert(function)) {
            function.blocks = BlockLayout.order(function, entry);
        }
        Peephole.shorten(function);
        DeadSlotClearing.insert(function);
        if (!function.forSize) {
            LineTable.placeTailLines(function);
        }
        return Linearizer.linearize(function);
    }

    /** The exact bytes of code, given the constants that {@code ldc} can reach with one byte. */
    public int size(Predicate<Constant> isNarrow) {
        int bytes = 0;
        for (MachineInst insn : insns) {
            Constant constant = poolOperand(insn);
            bytes += insn.kind == MachineInst.Kind.SWITCH ? 3 - bytes % 4 : 0;
            bytes += insn.size() + (constant == null || isNarrow.test(constant) ? 0 : 1);
        }
        return bytes;
    }

    /** The constant of an {@code ldc} that has a narrow and a wide form. */
    private static @Nullable Constant poolOperand(MachineInst insn) {
        Constant constant = insn.is(Op.LDC)
                ? insn.inst().constant()
                : insn.constant != null && Immediates.needsPool(insn.constant) ? insn.constant : null;
        return constant != null && constant.type().size() == 1 ? constant : null;
    }

    /** Are objects made in the one way that weavers understand? */
    public boolean hasPlainAllocations() {
        return Allocations.arePlain(insns);
    }

    public List<MachineInst> insns() {
        return insns;
    }

    public List<HandlerTable.Entry> handlers() {
        return frames.handlers();
    }

    public List<VariableTable.Scope> scopes() {
        return scopes;
    }

    public int maxStack() {
        return frames.maxStack();
    }

    public int maxLocals() {
        return function.slots;
    }

    public boolean isForSize() {
        return function.forSize;
    }
}
