package dev.phin.shrink.infer;

import dev.phin.hierarchy.ClassIndex;
import dev.phin.shrink.program.Item;
import dev.phin.shrink.program.Parallel;
import dev.phin.shrink.program.Program;
import dev.phin.shrink.program.ProgramClass;
import dev.phin.shrink.program.ProgramMember;
import dev.phin.shrink.program.Readers;
import dev.phin.shrink.program.Reason;
import dev.phin.shrink.trace.Tracer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** Applies every way in that no instruction shows, until none finds more. */
public final class Inference {
    private static final Pattern LOCALE = Pattern.compile("(?<=.)_[a-z]{2}(_\\w+)?$");

    private final Facts facts;
    private final Shapes shapes;
    private final Lookups lookups;
    private boolean hasFramework;

    /** The state that each class was in when the rules were last applied to it. */
    private final Map<ProgramClass, Integer> applied = new HashMap<>();

    /** For each exposed class, those whose names begin with its own, each with the endings that a string may spell. */
    private final Map<ProgramClass, Map<ProgramClass, List<String>>> companions = new HashMap<>();

    private final Conventions conventions;
    private final Resources resources;
    private final Observations observations;

    /**
     * Starts with nothing kept.
     *
     * @param rulesOnly whether to infer no more than ProGuard and R8 do
     * @param strips whether classes will lose the attributes that reflection cannot get at
     */
    public Inference(Program program, ClassIndex index, Parallel parallel, boolean rulesOnly, boolean strips)
            throws IOException {
        facts = new Facts(program, rulesOnly, strips);
        observations = new Observations(facts);
        shapes = new Shapes(facts);
        lookups = new Lookups(facts, shapes, index);
        conventions = new Conventions(facts);
        resources = new Resources(facts, parallel);
    }

    public Tracer tracer() {
        return facts.tracer;
    }

    /** The class may be loaded by its name, by the program or from outside. */
    public void load(ProgramClass type, Reason reason) {
        facts.load(type, reason);
    }

    public void provide(ProgramClass provider, Reason reason) {
        resources.provide(provider, reason);
    }

    /** Code outside the input runs the program, and may do whatever frameworks do. */
    public void assumeFramework() {
        Ability.OF_FRAMEWORKS.forEach(ability -> facts.grant(ability, null));
        hasFramework = true;
    }

    /** The places where a name can come from outside. */
    public Set<Lookup.Site> openSites() {
        return lookups.open;
    }

    /** Where the program loads code from outside, if it does. */
    public @Nullable Item pluginLoader() {
        return facts.whereItCan(Ability.LOADS_PLUGINS);
    }

    /** Call it after {@link #run}. */
    public Readers readers() {
        return new Readers(
                facts.can(Ability.READS_ANNOTATIONS),
                facts.can(Ability.READS_GENERICS),
                facts.readsKotlinMetadata(),
                facts.namesClassFiles || hasFramework,
                facts.can(Ability.LISTS_MEMBER_CLASSES),
                facts.can(Ability.SERIALIZES));
    }

    /** Runs to a fixed point. The caller's rules are applied in each round, since they may depend on what stays. */
    public void run(Runnable rules) throws IOException {
        for (long known = -1; known != progress(); ) {
            known = progress();
            // A new fact may bear on any class or lookup. Most consequences are local, though, and those settle first.
            applied.clear();
            lookups.restart();
            for (long local = -1; local != progress(); ) {
                local = progress();
                rules.run();
                applyToProgram();
                settle();
                lookups.apply();
            }
        }
        observations.fixNames();
    }

    private void settle() {
        List<ProgramClass> kept = facts.tracer.kept();
        for (long known = -1; known != progress(); ) {
            known = progress();
            for (int i = 0; i < kept.size(); i++) {
                ProgramClass type = kept.get(i);
                int state = 2 * type.marks + (facts.escapes(type) ? 1 : 0);
                if (!Objects.equals(applied.put(type, state), state)) {
                    applyTo(type);
                }
            }
        }
    }

    private long progress() {
        facts.tracer.drain();
        return facts.progress() + lookups.progress();
    }

    private void applyTo(ProgramClass type) {
        observations.apply(type);
        shapes.apply(type, lookups);
        if (!facts.rulesOnly) {
            conventions.apply(type);
            resources.apply(type);
        }
        if (type.exposure != ProgramClass.Exposure.NONE && facts.can(Ability.LOADS_CLASSES)) {
            loadCompanions(type);
        }
        if (type.isOwn && facts.can(Ability.LOADS_PLUGINS)) {
            keepInterfaceOf(type);
        }
        facts.tracer.drain();
    }

    /** Generated code is found by the name of the class that it was made for, and an ending that stands in a string. */
    private void loadCompanions(ProgramClass type) {
        companions.computeIfAbsent(type, this::companionsOf).forEach((other, endings) -> {
            if (other.exposure != ProgramClass.Exposure.NAMED
                    && endings.stream().anyMatch(facts::hasString)) {
                facts.load(other, Reason.inferred("its name may be made from that of", type));
            }
        });
    }

    private Map<ProgramClass, List<String>> companionsOf(ProgramClass type) {
        Map<ProgramClass, List<String>> found = new LinkedHashMap<>();
        for (ProgramClass other : facts.finder.startingWith(NameFinder.dotted(type.name))) {
            if (other.name.length() > type.name.length() + 2 && other.name.startsWith(type.name)) {
                // A separator may come from elsewhere, and a locale may follow.
                String ending = other.name.substring(type.name.length());
                String bare = ending.startsWith("_") ? ending.substring(1) : ending;
                found.put(other, List.of(ending, bare, LOCALE.matcher(bare).replaceFirst("")));
            }
        }
        return found;
    }

    /** A plug-in may use whatever the application shows it. */
    private void keepInterfaceOf(ProgramClass type) {
        List<String> names =
                new ArrayList<>(type.ancestors().stream().map(it -> it.name).toList());
        for (ProgramMember member : type.is(Opcodes.ACC_PUBLIC) ? type.members.values() : List.<ProgramMember>of()) {
            if (member.is(Opcodes.ACC_PUBLIC | Opcodes.ACC_PROTECTED)) {
                names.addAll(member.types(true));
            }
        }
        Reason reason = Reason.inferred("a plug-in may use it through", type);
        names.stream()
                .map(facts.program::find)
                .filter(Objects::nonNull)
                .forEach(it -> facts.tracer.keepWhole(it, reason));
    }

    private void applyToProgram() throws IOException {
        resources.apply(lookups);
        if (facts.rulesOnly) {
            return;
        }
        conventions.apply(lookups);
        observations.applyToCallers();
        if (!facts.can(Ability.LOADS_CLASSES)) {
            return;
        }
        new LinkedHashMap<>(facts.named).forEach(facts::load);
        new LinkedHashMap<>(facts.stems).forEach((stem, where) -> {
            for (ProgramClass type : facts.finder.startingWith(stem)) {
                if (type.exposure != ProgramClass.Exposure.NAMED && completes(type, stem)) {
                    facts.load(type, Reason.inferred("its name may be completed from a string in", where));
                }
            }
        });
        boolean scans = facts.can(Ability.LISTS_FILES) && facts.namesClassFiles;
        new LinkedHashMap<>(facts.packages).forEach((name, where) -> search(name, where, scans));
        for (ProgramClass type : scans ? facts.program.classes() : List.<ProgramClass>of()) {
            if (type.exposure != ProgramClass.Exposure.NAMED && !type.is(Opcodes.ACC_ANNOTATION) && isSought(type)) {
                facts.load(
                        type,
                        Reason.inferred(
                                "annotated, and so may be found by the scan in",
                                facts.whereItCan(Ability.LISTS_FILES)));
            }
        }
    }

    /** A bare package says little, and so does a word that nothing is seen to follow. There the end of the name has to stand in a string too. */
    private boolean completes(ProgramClass type, String stem) {
        String rest = NameFinder.dotted(type.name).substring(stem.length());
        if (rest.contains(".")) {
            return false;
        }
        boolean isPackage = stem.length() == type.packageName().length() + 1;
        return (!isPackage && (facts.isContinued(stem) || stem.matches(".*[._]") || rest.matches("\\d+")))
                || facts.hasString(rest)
                || facts.hasString(stem + "%s")
                || IntStream.range(0, rest.length() - 2)
                        .mapToObj(rest::substring)
                        .anyMatch(end -> facts.hasString(end)
                                || facts.hasString(stem + "%s" + end)
                                || facts.hasString(stem + '\1' + end));
    }

    private boolean isSought(ProgramClass type) {
        return facts.can(Ability.READS_ANNOTATIONS) && shapes.isAnyWanted(type.annotations(), true);
    }

    /** A package's name may be joined with a word, or be where a scan starts. */
    private void search(String name, Item where, boolean scans) {
        for (ProgramClass type : facts.finder.startingWith(name + '.')) {
            if (type.exposure == ProgramClass.Exposure.NAMED) {
                continue;
            }
            boolean isDirect = type.packageName().length() == name.length();
            if (isDirect && facts.words.contains(type.simpleName)) {
                facts.load(type, Reason.inferred("its package is named in", where));
            } else if (scans && name.contains(".") && (isDirect || isFoundByScan(type))) {
                facts.load(type, Reason.inferred("its package may be scanned, being named in", where));
            }
        }
    }

    private boolean isFoundByScan(ProgramClass type) {
        return type.isConcrete()
                && type.versions.getFirst().outerClass == null
                && (type.ancestors().stream()
                                .anyMatch(it -> it.isInterface() && it.exposure != ProgramClass.Exposure.NONE)
                        || type.members.values().stream()
                                .anyMatch(member -> shapes.isAnyWanted(member.annotations, true)));
    }
}
