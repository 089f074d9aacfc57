package dev.phin.codegen.mir;

import dev.phin.ir.Literal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A phi's slot must receive a register or a literal on an edge. It costs nothing if the two share their slot. */
public final class Move {
    public final MachineEdge edge;
    public VirtualRegister target;

    public @Nullable VirtualRegister source;

    public final @Nullable Literal literal;

    public Move(MachineEdge edge, VirtualRegister target, @Nullable VirtualRegister source, @Nullable Literal literal) {
        this.edge = edge;
        this.target = target;
        this.source = source;
        this.literal = literal;
    }

    public boolean isCoalesced() {
        return source != null && source.web == target.web;
    }

    /** The source, by which moves are alike. */
    public Object key() {
        return source != null ? source : Objects.requireNonNull(literal).constant();
    }

    public MachineInst push() {
        return source != null
                ? MachineInst.load(source)
                : MachineInst.push(Objects.requireNonNull(literal).constant());
    }
}
