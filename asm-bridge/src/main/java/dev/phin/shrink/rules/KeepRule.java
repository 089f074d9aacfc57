package dev.phin.shrink.rules;

import dev.phin.shrink.program.Program;
import dev.phin.shrink.program.ProgramClass;
import dev.phin.shrink.program.ProgramMember;
import dev.phin.shrink.program.Reason;
import dev.phin.shrink.trace.Tracer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One of ProGuard's keep rules, or an entry of other metadata that says the same. */
public final class KeepRule {
    enum Kind {
        CLASS_AND_MEMBERS,
        /** The members, once their class stays. */
        MEMBERS,
        /** The classes that have all the members, with those. */
        CLASSES_WITH_MEMBERS
    }

    /** What the rule's name and modifiers leave of its protection. */
    record Effect(boolean keepsCode, boolean keepsNames, boolean coversDescriptors) {
        static final Effect FULL = new Effect(true, true, false);
    }

    private final String location;
    private final Effect effect;
    private final Kind kind;
    private final ClassSpec spec;
    private final @Nullable ClassSpec condition;
    private final Set<List<String>> applied = new HashSet<>();

    /** What stays once its class does. */
    private final Map<ProgramClass, List<ProgramMember>> waiting = new LinkedHashMap<>();

    /** The classes that the condition names. */
    private @Nullable List<ProgramClass> triggers;

    private boolean hasMatched;

    KeepRule(String location, Kind kind, Effect effect, ClassSpec spec, @Nullable ClassSpec condition) {
        this.effect = effect;
        this.location = location;
        this.kind = kind;
        this.spec = spec;
        this.condition = condition;
    }

    /** The file and the line. */
    public String location() {
        return location;
    }

    /** Has it named any class so far? One with a condition that never held is not blamed. */
    public boolean hasMatched() {
        return hasMatched || condition != null || !effect.keepsCode;
    }

    /** If not, it matters only to renaming and to whole-program passes. */
    public boolean keepsCode() {
        return effect.keepsCode;
    }

    /** May be called again as more stays. */
    public void apply(Program program, Tracer tracer) {
        if (condition == null) {
            apply(program, tracer, List.of());
        } else {
            if (triggers == null) {
                triggers = condition.candidates(program, List.of()).stream()
                        .filter(type -> condition.matches(type, new ArrayList<>()))
                        .toList();
            }
            for (ProgramClass type : triggers) {
                List<String> captures = new ArrayList<>();
                if (type.isKept() && condition.matches(type, captures)) {
                    satisfy(type, condition.members(), captures, all -> apply(program, tracer, all));
                }
            }
        }
        waiting.entrySet().removeIf(entry -> {
            if (entry.getKey().isKept()) {
                entry.getValue().forEach(member -> protect(member, program, tracer));
            }
            return entry.getKey().isKept();
        });
    }

    private void protect(ProgramMember member, Program program, Tracer tracer) {
        member.isObserved = member.hasHiddenUsers = true;
        member.keepsName |= effect.keepsNames;
        if (effect.keepsCode) {
            tracer.reflect(member, reason());
        }
        for (String name : effect.coversDescriptors ? member.types(false) : List.<String>of()) {
            protect(program.resolve(name));
        }
    }

    private void protect(ProgramClass type) {
        type.isObserved = true;
        type.keepsName |= effect.keepsNames;
    }

    private static void satisfy(
            ProgramClass type, List<MemberSpec> wanted, List<String> captures, Consumer<List<String>> action) {
        if (wanted.isEmpty()) {
            action.accept(captures);
            return;
        }
        Set<List<String>> ways = new LinkedHashSet<>();
        ClassSpec.membersOf(type).filter(ProgramMember::isKept).forEach(member -> {
            List<String> more = new ArrayList<>(captures);
            if (wanted.getFirst().matches(member, more)) {
                ways.add(more);
            }
        });
        ways.forEach(way -> satisfy(type, wanted.subList(1, wanted.size()), way, action));
    }

    private void apply(Program program, Tracer tracer, List<String> given) {
        for (ProgramClass type : applied.add(given) ? spec.candidates(program, given) : List.<ProgramClass>of()) {
            List<String> captures = new ArrayList<>(given);
            if (!spec.matches(type, captures)) {
                continue;
            }
            List<List<ProgramMember>> found = spec.members().stream()
                    .map(line -> ClassSpec.membersOf(type)
                            .filter(member -> line.matches(member, new ArrayList<>(captures)))
                            .toList())
                    .toList();
            if (kind == Kind.CLASSES_WITH_MEMBERS && found.stream().anyMatch(List::isEmpty)) {
                continue;
            }
            hasMatched = true;
            List<ProgramMember> members = waiting.computeIfAbsent(type, _ -> new ArrayList<>());
            found.forEach(members::addAll);
            if (kind != Kind.MEMBERS) {
                protect(type);
            }
            if (kind != Kind.MEMBERS && effect.keepsCode) {
                // As in ProGuard, a class that is kept may be made with its default constructor.
                tracer.instantiate(type, reason());
                Stream.ofNullable(type.members.get("<init>:()V")).forEach(members::add);
            }
        }
    }

    private Reason reason() {
        return Reason.inferred("the rule at " + location, null);
    }
}
