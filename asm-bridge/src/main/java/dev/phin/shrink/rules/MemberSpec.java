package dev.phin.shrink.rules;

import dev.phin.shrink.program.ProgramMember;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/**
 * The members that a line of a rule names.
 *
 * @param parameters their types with commas between them; null unless it names only methods
 */
record MemberSpec(
        Modifiers modifiers,
        Kind kind,
        Wildcards type,
        Wildcards name,
        @Nullable Wildcards parameters) {
    enum Kind {
        FIELD,
        METHOD,
        ANY
    }

    static MemberSpec all(Modifiers modifiers, Kind kind) {
        return new MemberSpec(modifiers, kind, Wildcards.ANY, Wildcards.ANY, null);
    }

    boolean matches(ProgramMember member, List<String> captures) {
        if ((kind != Kind.ANY && member.isMethod() != (kind == Kind.METHOD))
                || !modifiers.fit(member.access, () -> annotationsOf(member), captures)) {
            return false;
        }
        if (name.equals(Wildcards.ANY)) {
            return true;
        }
        Type result = member.isMethod() ? Type.getReturnType(member.descriptor) : Type.getType(member.descriptor);
        return (type.equals(Wildcards.ANY) || type.matches(result.getClassName(), captures))
                && name.matches(member.name, captures)
                && (parameters == null
                        || parameters.matches(
                                Stream.of(Type.getArgumentTypes(member.descriptor))
                                        .map(Type::getClassName)
                                        .collect(Collectors.joining(",")),
                                captures));
    }

    private static List<String> annotationsOf(ProgramMember member) {
        return Stream.concat(member.annotations.stream().map(it -> it.desc), member.invisibleAnnotations.stream())
                .toList();
    }
}
