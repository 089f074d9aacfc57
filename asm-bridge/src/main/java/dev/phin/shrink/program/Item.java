package dev.phin.shrink.program;

import org.jspecify.annotations.Nullable;

/** A class or a member, which stays if there is a reason. */
public abstract sealed class Item permits ProgramClass, ProgramMember {
    /** The first reason that was found, which is nearly the shortest. */
    public @Nullable Reason reason;

    /** May reflection get hold of it? Then its attributes and its modifiers matter. */
    public boolean isObserved;

    public boolean keepsName;

    /** Has each use been replaced by what it does? */
    public boolean isInlined;

    public final boolean isKept() {
        return reason != null && !isInlined;
    }
}
