package dev.phin.shrink.program;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Groups the members that have one name and one descriptor and that meet in some class, by inheritance. Whether they
 * override or hide each other, they must go on having one name.
 */
public final class Families {
    private final Map<ProgramMember, Family> families = new HashMap<>();

    /** The kept members of one group. */
    public static final class Family {
        public final List<ProgramMember> members = new ArrayList<>(1);

        /** Does a library declare it too, or may one that Phin cannot see? */
        public boolean isOfLibrary;

        public boolean isRenamed() {
            return !isOfLibrary && members.stream().noneMatch(member -> member.keepsName);
        }
    }

    public Families(List<ProgramClass> kept) {
        for (ProgramClass type : kept) {
            for (ProgramMember member : type.members.values()) {
                if (member.isKept()) {
                    Family family = new Family();
                    family.members.add(member);
                    families.put(member, family);
                }
            }
        }
        for (ProgramClass type : kept) {
            List<ProgramClass> ancestors = type.ancestors();
            boolean isOpen = ancestors.stream().anyMatch(it -> it.isOpen);
            // With one supertype, all that it inherits has met there already.
            boolean isPlain = type.interfaces.isEmpty() && type.superclasses.size() == 1;
            for (ProgramClass holder : isPlain ? List.of(type) : ancestors) {
                for (ProgramMember member : holder.isLibrary ? List.<ProgramMember>of() : holder.members.values()) {
                    if (member.isKept() && member.name.charAt(0) != '<') {
                        join(member, ancestors);
                        of(member).isOfLibrary |= isOpen && member.isOverridable();
                    }
                }
            }
        }
    }

    private void join(ProgramMember member, List<ProgramClass> ancestors) {
        for (ProgramClass ancestor : ancestors) {
            ProgramMember twin = ancestor.members.get(member.key);
            if (twin != null && ancestor.isLibrary) {
                of(member).isOfLibrary = true;
            } else if (twin != null && twin.isKept() && !of(twin).equals(of(member))) {
                boolean isLarger = of(member).members.size() > of(twin).members.size();
                Family large = of(isLarger ? member : twin);
                Family small = of(isLarger ? twin : member);
                large.members.addAll(small.members);
                large.isOfLibrary |= small.isOfLibrary;
                small.members.forEach(it -> families.put(it, large));
            }
        }
    }

    /** The member must be kept. */
    public Family of(ProgramMember member) {
        return Objects.requireNonNull(families.get(member));
    }
}
