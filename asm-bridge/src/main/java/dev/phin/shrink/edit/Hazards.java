package dev.phin.shrink.edit;

import dev.phin.shrink.program.Names;
import dev.phin.shrink.program.Program;
import dev.phin.shrink.program.ProgramClass;
import dev.phin.shrink.program.ProgramMember;
import dev.phin.shrink.program.Reference;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;

/** What keeps code where it is: that it looks at the stack, or that it may not link where the program runs. */
public final class Hazards {
    /** HotSpot inlines no larger method, however hot. */
    public static final int HOT_INLINE_LIMIT = 325;

    private static final int INLINE_LIMIT = 35;

    /** Even if it is nothing but allocations, each one a little longer, HotSpot still compiles it. */
    private static final int LARGEST_TO_GROW = 6000;

    private static final int LEVELS_OF_CALLERS = 2;

    /** Even a trimmed runtime has these. */
    private static final Pattern BASE = Pattern.compile(
            "java/(lang(/(invoke|ref|reflect))?|util(/(concurrent.*|function|regex|stream))?|io|math|net|nio.*|text|time.*)/[^/]+");

    private final Program program;
    private final Set<ProgramMember> watched;

    /** For each class, the lowest version of class file whose JVMs can all load it. */
    private final Map<ProgramClass, Integer> floors = new HashMap<>();

    public Hazards(Program program, List<ProgramClass> kept) {
        this.program = program;
        Set<ProgramMember> readers = kept.stream()
                .flatMap(type -> type.members.values().stream())
                .filter(method -> method.isReached && method.references.stream().anyMatch(Hazards::readsStack))
                .collect(Collectors.toSet());
        watched = ProgramMember.withCallers(readers, LEVELS_OF_CALLERS);
    }

    private static boolean readsStack(Reference call) {
        return call.readsStack()
                || (call.owner().equals("java/lang/invoke/MethodHandles")
                        && call.name().equals("lookup"));
    }

    /** May a method get longer by so much, and stay on its side of each of HotSpot's limits? */
    public static boolean mayGrow(ProgramMember method, int bytes) {
        return method.codeSize + bytes <= LARGEST_TO_GROW
                && IntStream.of(INLINE_LIMIT, HOT_INLINE_LIMIT)
                        .noneMatch(limit -> method.codeSize <= limit && method.codeSize + bytes > limit);
    }

    /** May code look at the method's frame? */
    public boolean isWatched(ProgramMember method) {
        return watched.contains(method);
    }

    /** Can every JVM that runs a class of this version load the class? */
    boolean alwaysLoads(ProgramClass type, int version) {
        return floors.computeIfAbsent(type, this::floorOf) <= version;
    }

    private int floorOf(ProgramClass type) {
        if (type.isLibrary) {
            return BASE.matcher(type.name).matches() ? program.firstVersionWith(type.name) : Integer.MAX_VALUE;
        }
        return type.ancestors().stream()
                .filter(ancestor -> !ancestor.isLibrary)
                .flatMap(ancestor -> Stream.of(List.of(ancestor), ancestor.superclasses, ancestor.interfaces)
                        .flatMap(List::stream))
                .mapToInt(it -> it.isLibrary ? floorOf(it) : it.version())
                .max()
                .orElseThrow();
    }

    /** The verifier may load any class that the code names. If that fails, it must fail this class alone. */
    public boolean alwaysLinks(ProgramClass type) {
        Set<String> names = new HashSet<>();
        for (ProgramMember member : type.members.values()) {
            names.addAll(member.isKept() ? member.types(false) : List.of());
            for (Reference reference : member.isReached ? member.references : List.<Reference>of()) {
                if (reference.kind().isUse()) {
                    names.add(reference.owner());
                    names.addAll(Names.classesIn(
                            reference.descriptor(), !reference.descriptor().startsWith("(")));
                }
            }
        }
        return names.stream()
                .allMatch(name -> alwaysLoads(program.resolve(name), Math.max(Opcodes.V1_8, type.version())));
    }
}
