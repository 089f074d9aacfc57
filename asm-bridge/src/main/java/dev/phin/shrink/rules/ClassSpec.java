package dev.phin.shrink.rules;

import dev.phin.shrink.program.Program;
import dev.phin.shrink.program.ProgramClass;
import dev.phin.shrink.program.ProgramMember;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The classes that a rule names, and members of theirs. */
record ClassSpec(
        Modifiers modifiers,
        Wildcards name,
        Modifiers superModifiers,
        @Nullable Wildcards superName,
        List<MemberSpec> members) {
    /** The classes that are worth asking {@link #matches} about. */
    Collection<ProgramClass> candidates(Program program, List<String> captures) {
        String exact = name.exactName(captures);
        if (exact != null) {
            return Stream.ofNullable(program.find(exact.replace('.', '/'))).toList();
        }
        String base = superName == null ? null : superName.exactName(captures);
        return base == null
                ? program.classes()
                : program.resolve(base.replace('.', '/')).descendants();
    }

    boolean matches(ProgramClass type, List<String> captures) {
        if (type.isLibrary || !fits(modifiers, type, captures) || !name.matches(type.toString(), captures)) {
            return false;
        }
        Wildcards base = superName;
        return base == null
                || type.ancestors().stream()
                        .skip(1)
                        .anyMatch(it -> fits(superModifiers, it, captures) && base.matches(it.toString(), captures));
    }

    private static boolean fits(Modifiers wanted, ProgramClass type, List<String> captures) {
        int access = type.versions.isEmpty() ? 0 : type.versions.getFirst().access;
        return wanted.fit(
                access,
                () -> type.versions.stream()
                        .flatMap(it -> Stream.of(it.visibleAnnotations, it.invisibleAnnotations))
                        .filter(Objects::nonNull)
                        .flatMap(List::stream)
                        .map(it -> it.desc)
                        .toList(),
                captures);
    }

    /** Members count if they are inherited, constructors aside. */
    static Stream<ProgramMember> membersOf(ProgramClass type) {
        return type.ancestors().stream()
                .filter(it -> !it.isLibrary)
                .flatMap(it -> it.members.values().stream())
                .filter(it -> it.owner.equals(type) || it.name.charAt(0) != '<');
    }
}
