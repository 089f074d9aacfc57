package dev.phin.codegen.mir;

import dev.phin.ir.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Registers that share a slot, because moves join them and no two are live at once. */
public final class Web {
    public final List<VirtualRegister> members = new ArrayList<>(2);
    public final LiveInterval ranges = new LiveInterval();

    /** The scopes of their variables in the input, where those matter. */
    public final LiveInterval scopes = new LiveInterval();

    /** The parameter of the method among them, which fixes the slot. */
    public @Nullable VirtualRegister parameter;

    /** If the slot is kept for that parameter alone, the type that every frame gives it. */
    public @Nullable Type reservedAs;

    public int slot = -1;

    /** How many instructions access it. */
    public int weight;

    public Web(VirtualRegister first) {
        add(first);
    }

    public void add(VirtualRegister register) {
        members.add(register);
        ranges.addAll(register.ranges);
        register.web = this;
    }

    public int size() {
        return members.getFirst().type.size();
    }
}
