package dev.phin.codegen.mir;

import dev.phin.ir.Edge;
import dev.phin.ir.Inst;
import dev.phin.ir.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An edge between blocks. */
public final class MachineEdge {
    public static final Value[] NO_ARGUMENTS = {};

    public final MachineBlock from;
    public MachineBlock to;

    /** For a catch edge, the IR's edge; {@link #thrower} is then its instruction. */
    public final @Nullable Edge caught;

    public @Nullable MachineInst thrower;

    /** One for each parameter of the target's block, or none. */
    public Value[] arguments;

    /** See {@link Edge#line}. */
    public int line = Inst.NO_LINE;

    /** What the arguments that go into slots ask for. */
    public List<Move> moves = List.of();

    public MachineEdge(MachineBlock from, MachineBlock to, @Nullable Edge caught, Value[] arguments) {
        this.from = from;
        this.to = to;
        this.caught = caught;
        this.arguments = arguments;
    }

    public boolean isForward() {
        return from.depth < to.depth;
    }

    /** Is there no place on it for code, short of a new block? */
    public boolean isCritical() {
        return caught != null || from.exit.kind != MachineInst.Kind.GOTO;
    }

    /** The position up to which what it carries must live. */
    public int reach() {
        return thrower == null ? from.end() : thrower.position + 1;
    }
}
