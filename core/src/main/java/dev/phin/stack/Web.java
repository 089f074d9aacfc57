package dev.phin.stack;

import dev.phin.ir.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Locals that share a slot, because moves join them and no two are live at once. */
final class Web {
    final List<Local> members = new ArrayList<>(2);
    final Ranges ranges = new Ranges();

    /** The scopes of their variables in the input, where those matter. */
    final Ranges scopes = new Ranges();

    /** The parameter of the method among them, which fixes the slot. */
    @Nullable
    Local parameter;

    /** If the slot is kept for that parameter alone, the type that every frame gives it. */
    @Nullable
    Type reservedAs;

    int slot = -1;

    /** How many steps access it. */
    int weight;

    Web(Local first) {
        add(first);
    }

    void add(Local local) {
        members.add(local);
        ranges.addAll(local.ranges);
        local.web = this;
    }

    int size() {
        return members.getFirst().type.size();
    }
}
