package dev.phin.stack;

import dev.phin.ir.Literal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A phi's slot must receive a local or a literal on a link. It costs nothing if the two share their slot. */
final class Move {
    final Link link;
    Local target;

    @Nullable
    Local source;

    final @Nullable Literal literal;

    Move(Link link, Local target, @Nullable Local source, @Nullable Literal literal) {
        this.link = link;
        this.target = target;
        this.source = source;
        this.literal = literal;
    }

    boolean isCoalesced() {
        return source != null && source.web == target.web;
    }

    /** The source, by which moves are alike. */
    Object key() {
        return source != null ? source : Objects.requireNonNull(literal).constant();
    }

    Step push() {
        return source != null
                ? Step.load(source)
                : Step.push(Objects.requireNonNull(literal).constant());
    }
}
