package dev.phin.ir;

import org.jspecify.annotations.Nullable;

/** A symbolic reference to a field or method. The owner is an internal name or an array descriptor. */
public record Member(String owner, String name, String descriptor, boolean onInterface) implements Payload {
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Member member
                && name.equals(member.name)
                && owner.equals(member.owner)
                && descriptor.equals(member.descriptor)
                && onInterface == member.onInterface;
    }

    @Override
    public int hashCode() {
        return (owner.hashCode() * 31 + name.hashCode()) * 31 + descriptor.hashCode();
    }
}
