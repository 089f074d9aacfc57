package dev.phin.stack;

import dev.phin.ir.Edge;
import dev.phin.ir.Inst;
import dev.phin.ir.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An edge between chunks. */
final class Link {
    static final Value[] NO_ARGUMENTS = {};

    final Chunk from;
    Chunk to;

    /** For a catch edge, the IR's edge; {@link #thrower} is then its step. */
    final @Nullable Edge caught;

    @Nullable
    Step thrower;

    /** One for each parameter of the target's block, or none. */
    Value[] arguments;

    /** See {@link Edge#line}. */
    int line = Inst.NO_LINE;

    /** What the arguments that go into slots ask for. */
    List<Move> moves = List.of();

    Link(Chunk from, Chunk to, @Nullable Edge caught, Value[] arguments) {
        this.from = from;
        this.to = to;
        this.caught = caught;
        this.arguments = arguments;
    }

    boolean isForward() {
        return from.depth < to.depth;
    }

    /** Is there no place on it for code, short of a new chunk? */
    boolean isCritical() {
        return caught != null || from.exit.kind != Step.Kind.GOTO;
    }

    /** The position up to which what it carries must live. */
    int reach() {
        return thrower == null ? from.end() : thrower.position + 1;
    }
}
